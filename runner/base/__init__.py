"""What every layer shares. Nothing here knows what a workflow is."""
