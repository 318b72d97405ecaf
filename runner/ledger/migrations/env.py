"""Alembic's entry point. `migrate` passes in a connection that already holds the lock."""

from alembic import context

from runner.ledger.migrate import VERSION_TABLE

context.configure(connection=context.config.attributes["connection"], version_table=VERSION_TABLE, render_as_batch=True)
context.run_migrations()
