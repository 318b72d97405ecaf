"""Compiles a workflow to LangGraph and runs it. It knows no kind by name."""
