"""What sold, to whom, and why it changed."""
