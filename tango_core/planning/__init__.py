"""What will sell, what to buy, and the purchase orders for it."""
