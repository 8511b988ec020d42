"""`tango serve --http`: the MCP server on a port, behind tokens."""
