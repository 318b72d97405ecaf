"""A module for each model provider."""
