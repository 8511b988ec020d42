"""Arguments and answers of the questions about what to stock, a module each."""
