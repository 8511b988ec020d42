"""Parts that several screens are made of, a widget to a module."""
