"""The difference between two versions of a repo, and the most that each can cost."""
