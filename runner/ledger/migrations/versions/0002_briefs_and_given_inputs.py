"""A run keeps its brief, and the inputs that its trigger gave."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("runs", sa.Column("brief", sa.Text()))
    op.add_column("runs", sa.Column("given_inputs", sa.Text()))
