"""A schedule's runs keep their replies, for `plan --replay` to use again."""

import sqlalchemy as sa
from alembic import op

revision = "0014"
down_revision = "0013"


def upgrade() -> None:
    op.create_table(
        "replies",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True),
        sa.Column("run_id", sa.Text(), sa.ForeignKey("runs.id"), nullable=False),
        *(sa.Column(name, sa.Text(), nullable=False) for name in ("key", "request", "reply")),
        sa.UniqueConstraint("run_id", "key", name="replies_one_per_key"),
    )
