"""Using a Tango that another computer serves over HTTP."""
