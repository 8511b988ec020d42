"""Which orders are stuck, why, and who has been told."""
