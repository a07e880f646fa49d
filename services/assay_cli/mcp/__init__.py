"""The MCP server: a client of the public API, through which a coding agent takes the model's place."""
