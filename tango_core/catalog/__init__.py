"""Products, search, stock alerts and product copy."""
