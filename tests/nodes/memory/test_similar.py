import os
import re
import socket

import pytest
import sqlalchemy as sa
from hypothesis import given
from hypothesis import strategies as st

from runner.content import recall_blocks as blocks
from runner.ledger.state import State
from runner.ledger.tables import memory
from runner.nodes.memory import search
from tests.support.flows import flow, node, sent

SAID = ("I go caving most weekends", "The invoice number is 88213", "My sister teaches French")


def recalled(record):
    return re.findall(r"(?m)^- \[\S+\] (.*)", record["outputs"]["m"])


def vectors(project):
    with State(project.root).database.read() as connection:
        return [bool(one) for one in connection.scalars(sa.select(memory.c.vector).order_by(memory.c.id))]


def remember(project, texts=SAID, **then):
    project.workflow(flow("q -> m -> out", m=node("memory")))
    for text in texts:
        project.run(text)
    project.workflow(flow("q -> m -> out", m=node("memory", **{"recall": "similar", "limit": 1} | then)))


@pytest.mark.real_model
@pytest.mark.usefixtures("either_database")
def test_entries_stored_with_no_vector_are_recalled_by_meaning_and_by_words(project):
    remember(project)
    assert vectors(project) == [False] * 3
    record = project.run("Which lights are good underground?")
    assert (recalled(record), record["calls"], record["status"]) == ([SAID[0]], [], "succeeded")
    assert vectors(project) == [True, True, True, False]
    assert recalled(project.run("88213")) == [SAID[1]]


@pytest.mark.real_model
def test_a_long_past_is_embedded_over_several_runs_newest_first(project, monkeypatch):
    monkeypatch.setattr(search, "MOST_EMBEDDED", 2)
    remember(project)
    record = project.run("caving")
    assert (recalled(record), vectors(project)) == ([SAID[0]], [False, True, True, False])
    assert "1 older entries have no vector yet" in record["warnings"][0]["message"]
    assert project.run("caving")["warnings"] == []


@pytest.mark.long
def test_without_the_embedder_it_goes_by_words_and_warns(project, tmp_path):
    remember(project)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        os.environ["HF_ENDPOINT"] = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        os.environ["XDG_CACHE_HOME"] = str(tmp_path / "cache")
        record = project.run("Where is my invoice?")
    assert (record["status"], recalled(record)) == ("degraded", [SAID[1]])
    assert record["warnings"][0]["message"].endswith("This run searched the memory by its words alone.")


@pytest.mark.real_model
@pytest.mark.usefixtures("either_database")
def test_an_index_that_a_process_keeps_follows_new_dropped_and_forgotten_entries(project):
    from runner.core.deadline import Deadline
    from runner.ledger.memory_reader import MemoryReader

    remember(project, ["red one", "red two", "red three"], recall="recent", retention=3)
    database = State(project.root).database
    with database.read() as connection:
        reader = MemoryReader(database, connection.scalar(sa.select(memory.c.place)), "", "")

    def found(query="red", retention=9):
        kept = search.Search(reader, lambda: None, Deadline(), pytest.fail)
        return [row.text for row in kept.entries(query, 9, retention)]

    assert (found(), found(retention=1)) == (["red three", "red two", "red one"], ["red three"])
    project.run("red four")
    assert found() == ["red four", "red three", "red two"]
    project.cli("memory forget 3")
    assert found(retention=2) == ["red four", "red two"]
    project.cli("memory forget 4")
    project.run("blue five")
    project.run("blue six")  # on SQLite it has the id that "red four" had
    assert (found(), found("blue")) == (["red two"], ["blue six", "blue five"])


@pytest.mark.real_model
def test_a_replay_recalls_what_the_run_could_and_writes_no_vector(project):
    remember(project, SAID[:1], recall="recent")
    old = project.run("A lamp for potholing?")
    project.run("A lamp for potholing, please")
    project.workflow(flow("q -> m -> out", m=node("memory", recall="similar")))
    shown = project.cli("replay --json", old["id"])
    assert (SAID[0] in str(shown), "please" in str(shown), vectors(project)) == (True, False, [False] * 3)


def test_history_is_stored_and_sent_without_recall_blocks(project, model):
    agent = node("agent", model="openai:gpt-4o-mini", history=True, prompt="Say: {{ value }}")
    project.workflow(flow("q -> m -> a -> out", m=node("memory"), a=agent))
    model.answer = lambda _: ["One.", "Two.", "Three."][len(model.requests) - 1]
    project.run("Apple\n\nNow:\npie", "--thread", "t")
    project.run("Birch", "--thread", "t")
    turns = project.cli("memory list --segment a --json")
    assert [turn["text"] for turn in turns] == ["Say: Birch", "Say: Apple\n\nNow:\npie"]
    with State(project.root).database.write() as connection:  # as format 1 stored it
        old = "Say: From earlier runs, oldest first:\n- [2026-01-01T00:00:00Z] Apple\n  pie\n\nNow:\nBirch"
        connection.execute(memory.update().where(memory.c.id == turns[0]["id"]).values(text=old))
    project.run("Cedar", "--thread", "t")
    *earlier, (_, last) = sent(model.requests[-1])
    assert [text for _, text in earlier] == ["Say: Apple\n\nNow:\npie", "One.", "Say: Birch", "Two."]
    assert last.startswith(f"Say: {blocks.ENTRIES}")


@given(
    st.lists(st.lists(st.sampled_from(["\n", "\r", "Now:", "- [", " ", "x", "</data>", blocks.ENTRIES])), min_size=1)
)
def test_no_entry_can_keep_part_of_its_block_in_the_history(entries):
    lines = blocks.listed(("2026-01-01T00:00:00Z", "".join(parts)) for parts in entries)
    assert blocks.without_blocks(blocks.above("Hello", blocks.ENTRIES, lines)) == "Hello"
