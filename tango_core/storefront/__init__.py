"""What a shopper may see and do: products on sale, and nothing of costs, customers or sales."""
