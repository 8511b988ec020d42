"""Tango's front ends: command line, MCP server and tray."""
