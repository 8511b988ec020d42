"""Records, money, periods and the rules between them. Nothing here does I/O."""
