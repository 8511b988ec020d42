"""What a newcomer could ask."""
