"""Append-only logs that branch and merge."""
