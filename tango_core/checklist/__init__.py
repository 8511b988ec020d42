"""What the merchant has yet to tell Tango, and the sales that each gap concerns."""
