"""Training, evaluation and benchmarks. Only the command line imports it."""
