"""Makes the questions that a file raises: their sample rows, and what each choice would make of them."""
