"""The watched folder: exports that arrive in it are imported into one shop."""
