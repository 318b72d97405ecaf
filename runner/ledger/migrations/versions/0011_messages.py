"""Runs keep the messages of their model calls."""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    op.create_table(
        "exchanges",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True),
        sa.Column("run_id", sa.Text(), sa.ForeignKey("runs.id"), nullable=False),
        sa.Column("call", sa.BigInteger(), nullable=False),
        *(sa.Column(name, sa.Text(), nullable=False) for name in ("key", "node", "model")),
        sa.Column("attempt", sa.Integer(), nullable=False),
        sa.Column("superseded", sa.Integer()),
        sa.Column("batched", sa.Boolean(), nullable=False),
        *(sa.Column(name, sa.Text()) for name in ("prompt", "reply", "stop", "error")),
    )
    op.create_index("exchanges_by_run", "exchanges", ["run_id", "call"])
    op.create_table(
        "message_texts",
        sa.Column("run_id", sa.Text(), sa.ForeignKey("runs.id"), primary_key=True),
        sa.Column("digest", sa.Text(), primary_key=True),
        sa.Column("message", sa.Text(), nullable=False),
    )
