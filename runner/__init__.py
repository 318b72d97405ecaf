"""LLM workflows as YAML in git."""
