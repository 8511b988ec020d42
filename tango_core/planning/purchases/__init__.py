"""The buy list, and the purchase orders made from it."""
