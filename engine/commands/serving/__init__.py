"""The MCP server: a second front on the same API."""
