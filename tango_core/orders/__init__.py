"""Finding orders and placing simulated ones."""
