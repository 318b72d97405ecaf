"""A run keeps what it needs of its event, and a schedule that follows several keeps which of them have ended."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column("runs", sa.Column("outside_inputs", sa.Text()))
    op.add_column("runs", sa.Column("event_key", sa.Text()))
    op.add_column("runs", sa.Column("unannounced", sa.Boolean()))
    op.create_index("runs_one_per_event", "runs", ["schedule", "event_key"], unique=True)
    op.create_index("runs_to_announce", "runs", ["unannounced", "finished"])
    op.create_table(
        "endings",
        sa.Column("follower", sa.Text(), primary_key=True),
        sa.Column("schedule", sa.Text(), primary_key=True),
        sa.Column("run_id", sa.Text(), sa.ForeignKey("runs.id"), nullable=False),
        sa.Column("used", sa.Boolean(), nullable=False),
    )
