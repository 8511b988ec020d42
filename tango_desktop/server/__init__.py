"""The MCP server: a module per toolset."""
