"""Files as users save them."""
