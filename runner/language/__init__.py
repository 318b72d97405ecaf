"""The files of a repo, read and analysed. Nothing here runs them."""
