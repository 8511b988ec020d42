"""`tango ask`: an MCP client that lets a model behind an OpenAI-compatible endpoint use Tango's tools."""
