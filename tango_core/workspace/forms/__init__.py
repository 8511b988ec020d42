"""Forms that branch, filled in a question at a time."""
