"""Who buys, who comes back, and what they buy together."""
