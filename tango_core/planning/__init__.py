"""What to reorder."""
