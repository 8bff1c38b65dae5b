"""The read phase: one PDF to its tables, tuples, sentences and mentions."""
