"""Runs and their calls keep their labels, and an `http` node's requests outlast an attempt."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("runs", sa.Column("labels", sa.Text()))
    op.add_column("calls", sa.Column("labels", sa.Text()))
    op.create_table(
        "requests",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True),
        sa.Column("run_id", sa.Text(), sa.ForeignKey("runs.id"), nullable=False),
        sa.Column("place", sa.Text(), nullable=False),
        sa.Column("step", sa.Text(), nullable=False),
        sa.Column("attempt", sa.Integer(), nullable=False),
        sa.Column("idempotency_key", sa.Text(), nullable=False),
        sa.Column("answered", sa.Text()),
        sa.Column("reply", sa.Text()),
        sa.UniqueConstraint("run_id", "place", name="requests_one_per_place"),
    )
    op.create_index("requests_by_step", "requests", ["run_id", "step"])
