"""The shapes that the engine writes down and the ledger stores."""
