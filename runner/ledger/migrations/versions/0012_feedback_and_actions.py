"""Readers' marks on delivered stories, and who acted on a run or a schedule."""

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"


def upgrade() -> None:
    op.create_table(
        "actions",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True),
        sa.Column("run_id", sa.Text(), sa.ForeignKey("runs.id")),
        sa.Column("schedule", sa.Text()),
        sa.Column("action", sa.Text(), nullable=False),
        sa.Column("by", sa.Text(), nullable=False),
        sa.Column("at", sa.BigInteger(), nullable=False),
    )
    op.create_index("actions_by_run", "actions", ["run_id"])
    op.create_index("actions_by_schedule", "actions", ["schedule", "id"])
    op.create_table(
        "delivered_stories",
        sa.Column("id", sa.Text(), primary_key=True),
        sa.Column("run_id", sa.Text(), sa.ForeignKey("runs.id"), nullable=False),
        *(
            sa.Column(name, sa.Text(), nullable=False)
            for name in ("output", "title", "source", "text", "claim", "fetched")
        ),
        sa.Column("url", sa.Text()),
    )
    op.create_index("delivered_stories_by_run", "delivered_stories", ["run_id"])
    op.create_table(
        "marks",
        sa.Column("story_id", sa.Text(), sa.ForeignKey("delivered_stories.id"), primary_key=True),
        sa.Column("mark", sa.Text(), primary_key=True),
        sa.Column("at", sa.BigInteger(), nullable=False),
        sa.Column("notes", sa.Text(), nullable=False),
    )
    op.create_index("marks_by_time", "marks", ["at"])
    op.create_table(
        "feedback_key",
        sa.Column("id", sa.Integer(), primary_key=True, autoincrement=False),
        sa.Column("key", sa.Text(), nullable=False),
    )
