import json
import os
import random
from datetime import timedelta

import pytest

from runner.content.items import make_item
from runner.core.times import now
from runner.ledger import listing, pruning, runs, search, search_index, tables
from runner.ledger.state import State
from tests.formats import frozen
from tests.support.flows import flow, node

TEXTS = {
    "plain": 'The viaduct is open, and the mayor said "never again".',
    "syntax": "Use NEAR(a b) AND title:x OR NOT y* -> z",
    "code": "C++17 and C# grew 50% with snake\\_case.",
    "letter": "Vitamin C for 50 people, an X and a ray.",
    "accents": "Café in Tromsø, İstanbul and STRASSE; Ёлка, ΟΔΌΣ; e\u0301clair; co\u00adoperate; Acme™ \ufb01le",
    "link": "- **[Harbour](https://example.com/wiki/Z%C3%BCrich-port?id=7)**",
    "version": "Release v1.2 fixes the x-ray, and the city\u2019s maps.",
    "others": "Steps 1 and 2, release 2.1, 11.2 and 1.25.",
    "unspaced": "東京都の新しいiPhoneガイド。서울에서 ภาษาไทยง่าย",
    "apart": "東京と京都",
    "hindi": "हिन्दी समाचार 🚀",
    "json": json.dumps({"verdict": "late\nferry", "towns": ["Ålesund"], "score": 9.50}),
    "long": f"hash {'a1' * 2000} end",
}
FOUND = {
    "plain": ["VIADUCT", "open viaduct", '"viaduct', "viaduct.", "-viaduct", "viaduct\0open", "viaduct - open", '"'],
    "syntax": ["NEAR(", "near(a", "OR", "NOT y", "title:x", "*", "->", "a AND b"],
    "code": ["C++", "c#", "50%", "%", "snake_case", "snake"],
    "accents": ["cafe", "CAFÉ", "tromso", "istanbul", "straße", "елка", "οδος", "éclair", "cooperate", "acme", "file"],
    "link": ["harbour", "zurich", "example.com", "https://example.com/wiki/Z%C3%BCrich-port?id=7", "wiki/Zürich"],
    "version": ["1.2", "v1.2", "x-ray", "city's", "city"],
    "others": ["2.1", "1.25", "2"],
    "unspaced": ["東京都", "新", "iphone", "ｶﾞｲﾄﾞ", "서울", "ไทย"],
    "hindi": ["समाचार", "🚀"],
    "json": ["ferry", "alesund", "verdict", "9.5"],
    "long": ["hash end"],
    "code letter": ["c", "50"],
    "apart unspaced": ["京都"],
    "": [
        *("via", "via*", "via%", "viaduct OR ferry", "viaduct | ferry", "viaduct NOT ferry", "terms:viaduct", "nferry"),
        *("' OR 1=1 --", "\\", "^^^", "!&|", "viaduct 🚀", "सम", "a1" * 500, "succeeded", "\ud800x1", "\uff2045x33"),
        " ".join(f"w{number}" for number in range(200)),
    ],
}


@pytest.fixture
def database(project, either_database):
    return State(project.root).database


def end(connection, answer, titles=(), status="succeeded", **columns):
    run = runs.get(connection, runs.add(connection, **{"workflow": "w", **columns}, trigger="manual", status="running"))
    if titles:
        items = [make_item(id=title, title=title, source="s", text="unsearched") for title in titles]
        step = {"key": "f@0", "node": "f", "scope": "", "position": [0], "value": items}
        connection.execute(tables.steps.insert(), {"run_id": run.id, "key": "f@0", "step": step})
    runs.end(connection, run, status=status, answer=answer)
    return run.id


def ids(connection, words, limit=100, **filters):
    return [hit.run.id for hit in search.search(connection, words, limit=limit, **filters)]


def found(project, *words):
    return [run["id"] for run in project.cli("runs search --json", *words)]


def test_each_query_finds_the_same_texts_on_both_databases(database):
    with database.write() as connection:
        assert ids(connection, "viaduct") == []
        names = {end(connection, text): name for name, text in TEXTS.items()}
        wanted = {query: expected for expected, queries in FOUND.items() for query in queries}
        assert {query: " ".join(sorted(map(names.get, ids(connection, query)))) for query in wanted} == wanted


@pytest.mark.long
def test_order_filters_and_pages_are_those_of_the_list(database, monkeypatch):
    monkeypatch.setattr(search, "_MOST_SORTED", 2)
    dice, moment = random.Random(1), now()
    with database.write() as connection:
        for _ in range(150):  # in bursts, in ties, and not in the order of their ends
            created = moment - timedelta(seconds=dice.choice([0, 1, 600, 86400, 10**7]) * dice.randrange(9))
            answer = " ".join(
                word for word, share in (("ant", 1), ("bee", 0.5), ("cow", 0.05)) if dice.random() < share
            )
            columns = {"schedule": dice.choice(["a", "b", None]), "workflow": dice.choice("vw"), "created": created}
            end(connection, answer, status=dice.choice(["succeeded", "degraded", "failed"]), **columns)
        every = listing.find(connection, limit=1000)
        for _ in range(80):
            words, limit = dice.choice(["ant", "bee", "cow", "bee ant"]), dice.choice([1, 7, 1000])
            filters = {"schedule": dice.choice([None, "a"]), "workflow": dice.choice([None, None, "w"])}
            filters["statuses"] = dice.choice([(), ["failed"], ["failed", "degraded"]])
            filters["before"] = dice.choice([None, dice.choice(every)])
            listed = listing.find(connection, limit=1000, **filters)
            expected = [run.id for run in listed if set(words.split()) <= set(run.answer.split())]
            assert ids(connection, words, limit, **filters) == expected[:limit]


@pytest.mark.long
def test_an_answer_too_large_for_one_tsvector_is_found_by_both_its_ends(database):
    with database.write() as connection:
        huge = end(connection, " ".join(f"word{number:026}" for number in range(50_000)) + " finale", ["Overture"])
        small = end(connection, "finale")
        assert ids(connection, f"word{0:026} word{49_999:026} overture finale") == [huge]
        assert ids(connection, "finale") == [small, huge]
        assert ids(connection, "finale absent") == ids(connection, "overture finale", statuses=["failed"]) == []
        assert search.search(connection, "finale", limit=2)[1].excerpt.endswith("49999 finale")


def test_text_past_the_limit_is_left_out_and_the_run_still_ends(database, monkeypatch):
    monkeypatch.setattr(search_index, "MOST_CHARACTERS", 100)
    with database.write() as connection:
        run = end(connection, "early " * 20 + "late", ["Title"])
        assert (ids(connection, "early title"), ids(connection, "late")) == ([run], [])


def test_the_excerpt_is_the_passage_with_most_of_the_words(database):
    answer = f"# Bridge news\n\n{'Filler comes first. ' * 9}The **[old bridge](https://example.com/b)** is open\\!"
    with database.write() as connection:
        end(connection, answer, ["Ferry stops", "Tunnel delayed"])
        queries = ("bridge", "open bridge", "tunnel", "example.com", "unsearched")
        assert [[hit.excerpt for hit in search.search(connection, words, limit=1)] for words in queries] == [
            ["Bridge news"],
            ["…Filler comes first. Filler comes first. The old bridge is open!"],
            ["Tunnel delayed"],
            ["https://example.com/b"],
            [],
        ]


def test_a_pruned_run_is_found_by_its_answer_and_not_by_its_items(database):
    with database.write() as connection:
        pruned = end(connection, "viaduct", ["Bridge"])
        cut = now()
        assert pruning.prune(connection, cut, 10) == 1
        kept = end(connection, "viaduct")
        assert (ids(connection, "viaduct"), ids(connection, "bridge")) == ([kept, pruned], [])


@pytest.mark.long
def test_the_command_gives_the_lists_records_with_an_excerpt(project, either_database):
    project.workflow(flow("q -> out"))
    project.write("schedules/s.yaml", {"workflow": "w", "every": "1d", "inputs": {"text": "Old viaduct"}})
    old, new = project.cli("schedules trigger s --json"), project.run("New \x1b[2J viaduct")
    listed = project.cli("runs search viaduct --json")
    assert [run.pop("excerpt") for run in listed][1] == "Old viaduct" and listed == project.runs()
    assert found(project, "viaduct", "old") == found(project, "viaduct", "--schedule", "s") == [old["id"]]
    assert found(project, "viaduct", "--limit", "1") == found(project, "--", "-new") == [new["id"]]
    assert found(project, "viaduct", "--status", "failed") == []
    shown = project.cli("runs search viaduct")
    assert shown.splitlines()[3].startswith(old["id"]) and shown.endswith("\n    Old viaduct\n") and "\x1b" not in shown
    assert project.cli("runs search tunnel") == "" and "No runs match." in project.said()
    for words, message in ((" \0", "nothing to search for"), ("a" * 1001, "can have 1,000 characters")):
        project.cli("runs search", words, code=2)
        assert message in project.said()


def test_a_failed_run_is_found_by_its_titles_and_its_retry_by_the_new_answer(project):
    project.write("workflows/notes/a.md", "# Bridge reopens")
    project.workflow(flow("f -> a -> out", f=node("fetch", sources=[{"files": "notes/*.md"}])))
    failed = project.run(replies={"a": [{"error": 400}]}, code=1)
    assert found(project, "bridge", "--status", "failed") == [failed["id"]]
    project.cli("runs retry", failed["id"], *project.script({"a": ["The viaduct."]}))
    assert (found(project, "bridge", "viaduct"), found(project, "bridge", "--status", "failed")) == ([failed["id"]], [])


def test_secrets_and_blocked_text_cannot_be_found(project, either_database):
    os.environ["MY_TOKEN"] = secret = "zq81hunter27xk4"
    project.write("workflows/notes/a.md", f"# Card 4111 1111 1111 1111 and {secret}")
    nodes = {"f": node("fetch", sources=[{"files": "notes/*.md"}]), "g": node("guard", rules={"credit_card": "block"})}
    nodes["outno"] = node("output", text=f"Refused {secret} at https://example.com/%7A{secret[1:]}")
    project.workflow(flow("f -> g, g.allowed -> out, g.blocked -> outno", **nodes))
    project.write("schedules/s.yaml", {"workflow": "w", "every": "1d", "alert": [{"webhook": "${MY_TOKEN}"}]})
    run = project.run()
    assert found(project, "card", "refused") == [run["id"]]
    assert found(project, secret) == found(project, "4111") == []
    assert secret.encode() not in project.stored() and secret not in project.cli("runs search example.com")


@pytest.mark.long
@pytest.mark.parametrize("copied", [False, True])
def test_runs_of_format_1_are_found_after_the_upgrade_and_after_a_copy(project, postgres_url, tmp_path, copied):
    folder = frozen.FORMATS / "1"
    frozen.commit_repo(project, folder)
    brief = [frozen.records(folder)[0]["id"]]
    frozen.restore_sqlite(folder, project.home / "ledger.db")
    assert found(project, "ferry", "short") == found(project, "painted") == brief
    os.environ["CRONOGRAPH_DATABASE_URL"] = postgres_url
    project.cli("copy-state") if copied else frozen.restore_postgres(folder, tmp_path, postgres_url)
    assert found(project, "ferry", "short") == found(project, "painted") == brief
