"""The two phases in one function, and the workers."""
