"""A seen item keeps its traits, and each source of a `since: last_run` has a window."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("seen", sa.Column("traits", sa.Text()))
    for clue in ("by_id", "by_link", "by_title"):
        op.add_column("seen", sa.Column(clue, sa.Text()))
        op.create_index(f"seen_{clue}", "seen", ["scope", clue])
    op.add_column("seen", sa.Column("at", sa.BigInteger()))
    op.create_table(
        "windows",
        sa.Column("scope", sa.Text(), primary_key=True),
        sa.Column("node", sa.Text(), primary_key=True),
        sa.Column("source", sa.Text(), primary_key=True),
        sa.Column("start", sa.Text(), nullable=False),
        sa.Column("readers", sa.Text(), nullable=False),
        sa.Column("given", sa.Text()),
    )
