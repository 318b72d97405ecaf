"""The database that holds every run. SQLite or PostgreSQL is only a URL."""
