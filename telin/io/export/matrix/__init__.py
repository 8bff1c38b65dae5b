"""Models by benchmarks, as one table."""
