"""What was earned after the cost of goods, postage, fees, advertising and other expenses."""
