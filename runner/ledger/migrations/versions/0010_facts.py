"""Memory entries gain vectors, and the facts that they state."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    op.add_column("memory", sa.Column("vector", sa.LargeBinary()))
    op.add_column("memory", sa.Column("outside", sa.Boolean()))
    op.add_column("memory", sa.Column("facts_due", sa.BigInteger()))
    op.create_index("memory_to_learn", "memory", ["place", "facts_due"])
    op.create_table(
        "facts",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True),
        sa.Column("entry", sa.BigInteger(), sa.ForeignKey("memory.id"), nullable=False),
        *(
            sa.Column(name, sa.Text(), nullable=False)
            for name in ("place", "subject", "relation", "object", "text", "subject_key", "object_key")
        ),
        *(sa.Column(name, sa.BigInteger(), nullable=False) for name in ("said", "at", "valid_from")),
        sa.Column("valid_until", sa.BigInteger()),
        sa.Column("closed", sa.BigInteger()),
        sa.Column("outside", sa.Boolean(), nullable=False),
        sa.Column("vector", sa.LargeBinary()),
    )
    op.create_index("facts_by_place", "facts", ["place", "id"])
    op.create_index("facts_by_entry", "facts", ["entry"])
    op.create_index("facts_by_subject", "facts", ["place", "subject_key", "id"])
    op.create_index("facts_by_object", "facts", ["place", "object_key", "id"])
