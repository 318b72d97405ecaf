"""Compiles a workflow to LangGraph and runs it. Only this package imports LangChain."""
