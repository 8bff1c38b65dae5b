"""A language model as reviewer: it says what a table means, and every number still comes from a printed cell."""
