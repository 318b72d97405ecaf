"""Calls and runs count the tokens that went on thinking."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    for table in ("runs", "calls"):
        op.add_column(table, sa.Column("reasoning_tokens", sa.BigInteger(), nullable=False, server_default="0"))
