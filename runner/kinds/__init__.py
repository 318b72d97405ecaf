"""How a kind is declared and registered. Nothing here knows any one kind."""
