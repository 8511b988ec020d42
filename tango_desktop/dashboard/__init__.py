"""The terminal dashboard. Every figure in it comes from a question that `Shop` answers."""
