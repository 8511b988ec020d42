"""How values, tables and CSV look, for the command line, the dashboard and the tray."""
