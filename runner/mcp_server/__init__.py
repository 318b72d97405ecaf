"""`cronograph mcp`: the repo's schema, lint, plan, tests and runs as tools for a coding assistant."""
