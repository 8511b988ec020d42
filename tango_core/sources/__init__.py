"""Sources yield normalised records and know nothing of tables."""
