"""The link phase: what each number of a collection is."""
