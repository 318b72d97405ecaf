"""Read-only queries, for the `sql` tool and the `sql` source."""
