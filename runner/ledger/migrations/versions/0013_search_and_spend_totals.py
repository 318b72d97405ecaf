"""Runs gain a full-text index, which `migrate` fills, and calls gain totals, which are made when first needed."""

import sqlalchemy as sa
from alembic import op

revision = "0013"
down_revision = "0012"

_FULL_TEXT = {
    "sqlite": [
        "CREATE VIRTUAL TABLE search_index USING fts5("
        "terms, content=search_terms, content_rowid=id, tokenize=ascii, detail=none, columnsize=0)",
        "CREATE TRIGGER search_terms_added AFTER INSERT ON search_terms BEGIN "
        "INSERT INTO search_index (rowid, terms) VALUES (new.id, new.terms); END",
        "CREATE TRIGGER search_terms_removed AFTER DELETE ON search_terms BEGIN "
        "INSERT INTO search_index (search_index, rowid, terms) VALUES ('delete', old.id, old.terms); END",
    ],
    # With `fastupdate`, every search would also read a list of the latest rows from end to end.
    "postgresql": [
        "CREATE INDEX search_index ON search_terms USING gin (array_to_tsvector(string_to_array(terms, ' '))) "
        "WITH (fastupdate = off)"
    ],
}


def upgrade() -> None:
    _add_search()
    _add_totals()


def _add_search() -> None:
    op.create_table(
        "search_terms",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True),
        sa.Column("run_id", sa.Text(), sa.ForeignKey("runs.id"), nullable=False),
        sa.Column("created", sa.BigInteger(), nullable=False),
        sa.Column("titles", sa.Text()),
        sa.Column("terms", sa.Text(), nullable=False),
    )
    op.create_index("search_terms_by_run", "search_terms", ["run_id"])
    op.create_index("search_terms_by_created", "search_terms", ["created"])
    for statement in _FULL_TEXT[op.get_bind().dialect.name]:
        op.execute(statement)


def _add_totals() -> None:
    op.add_column("calls", sa.Column("summed", sa.Boolean()))
    unsummed = sa.text("summed IS NULL AND answered")
    op.create_index("calls_to_sum", "calls", ["id"], sqlite_where=unsummed, postgresql_where=unsummed)
    op.create_table(
        "spend_totals",
        sa.Column("key", sa.Text(), primary_key=True),
        sa.Column("minutes", sa.Integer(), nullable=False),
        sa.Column("start", sa.BigInteger(), nullable=False),
        *(sa.Column(name, sa.Text()) for name in ("schedule", "model", "commit", "labels", "workflow", "node")),
        sa.Column("first", sa.BigInteger(), nullable=False),
        *(sa.Column(name, sa.BigInteger(), nullable=False) for name in ("calls", "runs", "unpriced")),
        sa.Column("usd", sa.Double(), nullable=False),
        *(sa.Column(name, sa.BigInteger(), nullable=False) for name in ("input_tokens", "output_tokens")),
    )
    op.create_index("spend_totals_by_time", "spend_totals", ["minutes", "start"])
    op.create_table(
        "spend_runs",
        sa.Column("key", sa.Text(), primary_key=True),
        sa.Column("grouping", sa.Text(), nullable=False),
        sa.Column("name", sa.Text()),
        *(sa.Column(name, sa.BigInteger(), nullable=False) for name in ("start", "previous", "runs")),
    )
    op.create_index("spend_runs_by_time", "spend_runs", ["grouping", "start"])
