"""Gives the data back, as plain tables that import to the same figures."""
