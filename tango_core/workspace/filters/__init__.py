"""Filters over the shop's tables and the user's files, built a condition at a time."""
