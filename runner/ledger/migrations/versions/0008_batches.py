"""Calls can be made in batches, and a run can have a time to deliver by."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.add_column("runs", sa.Column("deliver_within", sa.BigInteger()))
    op.add_column("runs", sa.Column("deadline_open", sa.Boolean()))
    op.create_index("runs_to_judge", "runs", ["deadline_open"])
    op.add_column("calls", sa.Column("batch", sa.Text()))
    op.create_table(
        "batches",
        sa.Column("id", sa.Text(), primary_key=True),
        sa.Column("run_id", sa.Text(), sa.ForeignKey("runs.id"), nullable=False),
        sa.Column("attempt", sa.Integer(), nullable=False),
        sa.Column("epoch", sa.Integer(), nullable=False),
        sa.Column("model", sa.Text(), nullable=False),
        sa.Column("access", sa.Text(), nullable=False),
        sa.Column("route", sa.Text(), nullable=False),
        sa.Column("call_keys", sa.Text(), nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("provider_id", sa.Text()),
        sa.Column("created", sa.BigInteger(), nullable=False),
        sa.Column("sent", sa.BigInteger()),
        sa.Column("cancel_at", sa.BigInteger(), nullable=False),
        sa.Column("live_at", sa.BigInteger(), nullable=False),
        sa.Column("next_look", sa.BigInteger(), nullable=False),
        sa.Column("abandoned", sa.Boolean(), nullable=False),
        sa.Column("given_up", sa.Boolean(), nullable=False),
    )
    op.create_index("batches_by_run", "batches", ["run_id"])
    op.create_index("batches_by_status", "batches", ["status", "next_look"])
