"""Sends a message to a target. When to send, and whether to try again, is the outbox's business."""
