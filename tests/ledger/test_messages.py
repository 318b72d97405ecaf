import os
from datetime import timedelta

import pytest
import sqlalchemy as sa

from runner.core.times import now
from runner.ledger import pruning, tables
from runner.ledger.state import State
from tests.support.models import Answer
from tests.support.news import feed, story

AGENT = """
    model: openai:gpt-4o-mini
    nodes:
      q: {type: input}
      write: {type: agent, instructions: Be brief., retries: 0}
      out: {type: output}
    edges: [q -> write -> out]
"""
TEXT = (
    "The harbour line reopens on 9 March, the transport office said on Sunday. Its bridge was closed for a month "
    "while crews replaced the bearings, and buses ran in place of trains."
)


def messages(project, run):
    return project.cli("runs show --messages --json", run["id"])["messages"]


def prompt(call):
    return [(message["role"], message["text"]) for message in call["prompt"]]


def change(project, work):
    with State(project.root).database.write() as connection:
        return work(connection)


def test_a_call_is_shown_whole_and_pruned_with_its_run(project, model, either_database):
    project.workflow(AGENT)
    model.answer = lambda prompt: "It \x1b[2Jis\x00 open."
    run = project.run("Is it open?")
    [call] = messages(project, run)
    assert prompt(call) == [("system", "Be brief."), ("user", "Is it open?")]
    assert (call["node"], call["reply"], call["cost_usd"]) == ("write", "It \x1b[2Jis\x00 open.", run["cost_usd"])
    assert project.cli("runs show --messages", run["id"][:6]).endswith(
        "[system]\n  Be brief.\n[user]\n  Is it open?\n[reply]\n  It \ufffd[2Jis\ufffd open.\n"
    )
    assert "Be brief." not in project.cli("runs show", run["id"])
    change(project, lambda connection: pruning.prune(connection, now() + timedelta(days=1), 10))
    assert "past `retention`" in project.cli("runs show --messages", run["id"])
    assert change(project, lambda connection: connection.execute(tables.message_texts.select()).all()) == []


@pytest.mark.long
def test_copy_state_takes_them_along(project, postgres_url):
    project.workflow(AGENT)
    run = project.run("Hi", replies={"write": "Hello."})
    before = messages(project, run)
    os.environ["CRONOGRAPH_DATABASE_URL"] = postgres_url
    project.cli("copy-state")
    assert messages(project, run) == before != []


def test_it_says_why_there_are_none(project):
    project.workflow(AGENT)
    old = project.run("Hi", replies={"write": "Hello."})
    change(project, lambda connection: connection.execute(tables.exchanges.delete()))
    assert "before messages were kept" in project.cli("runs show --messages", old["id"])
    project.write("cronograph.yaml", "keep_messages: false")
    project.edit("workflows/w.yaml", "Be brief.", "Be private.")
    off = project.run("Hi", replies={"write": "Hello."})
    assert "`keep_messages: false`" in project.cli("runs show --messages", off["id"])
    assert messages(project, off) == []
    assert b"Be private." not in project.stored()
    project.cli("runs to-test", off["id"], code=2)
    assert "keep_messages" in project.said()


def test_a_secret_is_not_stored(project, model):
    os.environ["SHOP_TOKEN"] = secret = "s3cr3t-of-the-shop"
    project.workflow(AGENT)
    model.answer = lambda prompt: f"You said {secret}."
    [call] = messages(project, project.run(f"Use {secret}"))
    assert (prompt(call)[-1], call["reply"]) == (("user", "Use ${SHOP_TOKEN}"), "You said ${SHOP_TOKEN}.")
    assert secret.encode() not in project.stored()


@pytest.mark.parametrize("command", ["run w", "schedules trigger s"])
def test_a_secret_is_not_stored_before_it_is_read(project, command):
    os.environ |= {"FEED": "https://example.com/a?k=s3cr3t-of-the-feed", "SIGNER": "s3cr3t-of-the-hook"}
    os.environ["TOWN"] = "Upper Harbour"
    project.workflow(
        """
        nodes:
          q: {type: input}
          write: {type: agent, instructions: "Write ${TOWN}."}
          which: {type: switch, cases: {never: "false"}}
          news: {type: fetch, sources: [{feed: "${FEED}"}]}
          out: {type: output}
          items: {type: output}
        edges: [q -> write -> which, which.never -> news -> items, which.else -> out]
        """
    )
    target = {"webhook": "http://127.0.0.1:1/hook", "secret": "${SIGNER}", "when": ["empty"]}
    project.write("schedules/s.yaml", {"workflow": "w", "every": "1d", "inputs": {"text": "Hi"}, "deliver": [target]})
    names = ["FEED", "SIGNER"] if "trigger" in command else ["FEED"]
    text = " ".join(os.environ[name] for name in [*names, "TOWN"])
    run = project.cli(f"{command} --json --input", f"text={text}", *project.script({"write": text}))
    hidden = " ".join(f"${{{name}}}" for name in names) + " Upper Harbour"
    [call] = messages(project, run)
    assert (run["inputs"]["text"], prompt(call)[-1], call["reply"]) == (hidden, ("user", hidden), hidden)
    assert b"s3cr3t" not in project.stored()


def test_only_what_a_guard_blocks_stays_withheld(project):
    project.workflow("""
        nodes:
          q: {type: input}
          write: {type: agent, instructions: Sign as help@shop.example.}
          check: {type: guard, rules: {email: block}}
          out: {type: output}
          no: {type: output}
        edges: [q -> write -> check, check.allowed -> out, check.blocked -> no]
    """)
    [call] = messages(project, project.run("I am kim@example.com", replies={"write": "Hello kim@example.com"}))
    assert prompt(call) == [("system", "Sign as help@shop.example."), ("user", "I am [BLOCKED_EMAIL]")]
    assert call["reply"] == "Hello [BLOCKED_EMAIL]"
    assert b"kim@example.com" not in project.stored()


def test_a_tool_loop_stores_each_turn_once(project):
    project.write("workflows/notes/a.md", "# Ferry\nIt sails at nine.")
    project.workflow("""
        tools: {notes: {type: knowledge, path: notes}}
        nodes:
          q: {type: input}
          ask: {type: agent, instructions: Look it up., tools: [notes], max_turns: 31}
          out: {type: output}
        edges: [q -> ask -> out]
    """)
    read = {"tool": "notes_read", "args": {"path": "a.md"}}
    both = {"calls": [{"tool": "notes_read", "args": {"path": "b.md"}}, read]}
    run = project.run("When?", replies={"ask": [both, *[read] * 28, "At nine."]})
    calls = messages(project, run)
    assert [len(call["prompt"]) for call in calls] == [2, *range(5, 62, 2)]
    assert [(use["failed"], "at nine" in use["result"]) for use in calls[0]["tool_calls"]] == [
        (True, False),
        (False, True),
    ]
    count = sa.select(sa.func.count()).select_from(tables.message_texts)
    assert change(project, lambda connection: connection.scalar(count)) == 61
    assert project.cli("runs show --messages", run["id"]).count("Look it up.") == 1


def test_a_failed_call_and_its_fallback_are_both_kept(project, model):
    project.write(
        "cronograph.yaml", "models: {default: {model: 'openai:gpt-4o-mini', fallback: 'anthropic:claude-haiku-4-5'}}"
    )
    project.workflow(AGENT.replace("model: openai:gpt-4o-mini", ""))
    model.answer = lambda prompt: Answer(status=503, error="busy") if len(model.prompts) == 1 else "Fine."
    failed, answered = messages(project, project.run("Hi"))
    assert (failed["error"]["status"], failed["reply"], failed["cost_usd"]) == (503, None, None)
    assert (answered["model"], answered["reply"], answered["error"]) == ("anthropic:claude-haiku-4-5", "Fine.", None)
    assert prompt(failed) == prompt(answered)


@pytest.mark.long
def test_a_call_that_ran_out_of_time_says_so(project, model):
    project.workflow(AGENT.replace("retries: 0", "retries: 0, timeout: 3s"))
    project.run("Warm up")
    model.answer = lambda prompt: Answer(hold=True)
    [call] = messages(project, project.run("Hi", code=1))
    assert (call["error"]["kind"], prompt(call)[-1]) == ("timeout", ("user", "Hi"))


def test_an_earlier_attempt_stays_on_record(project):
    project.workflow(AGENT)
    run = project.run("Hi", replies={"write": {"error": 400}}, code=1)
    project.cli("runs retry", run["id"], *project.script({"write": "Hello."}))
    assert [(call["attempt"], call["superseded"], call["reply"]) for call in messages(project, run)] == [
        (1, True, None),
        (2, False, "Hello."),
    ]


def test_a_story_leads_to_its_drafts_and_its_source(project):
    project.write("workflows/a.json", feed("a", story("Short"), story("Line reopens", text=TEXT)))
    project.workflow("""
        nodes:
          news: {type: fetch, sources: [{feed: a.json}]}
          sum: {type: summarise}
          out: {type: output}
        edges: [news -> sum -> out]
    """)
    run = project.run(replies={"sum": ["It reopens on 19 March.", "It reopens on 9 March."]})
    shown = project.cli("runs show --messages --json", run["id"])
    assert [(one["title"], one["checked"], one["calls"], one["written_by"]) for one in shown["stories"]] == [
        ("Short", "quoted", [], None),
        ("Line reopens", "passed", [1, 2], 2),
    ]
    assert shown["stories"][1]["source_text"] == f"Line reopens\n{TEXT}"
    assert "== sum, task 2: Line reopens" in project.cli("runs show --messages", run["id"])


@pytest.mark.parametrize(
    ("nodes", "edges", "node"),
    [
        ("each: {type: map}, say: {type: agent}, all: {type: join}", "each -> say -> all", "say"),
        (
            "each: {type: map, body: {nodes: {i: {type: input}, say: {type: agent}, o: {type: output}}, "
            "edges: [i -> say -> o]}}",
            "each",
            "each/say",
        ),
    ],
)
def test_the_tasks_of_a_map_are_stories_too(project, nodes, edges, node):
    project.write("workflows/a.json", feed("a", "Ferry", "Tram"))
    fetch = "news: {type: fetch, sources: [{feed: a.json}]}"
    project.workflow(f"nodes: {{{fetch}, {nodes}, out: {{type: output}}}}\nedges: [news -> {edges} -> out]")
    shown = project.cli("runs show --messages --json", project.run(replies={node: ["One.", "Two."]})["id"])
    assert [(call["node"], call["task"]) for call in shown["messages"]] == [(node, 1), (node, 2)]
    assert [(one["title"], one["summary"], one["written_by"]) for one in shown["stories"]] == [
        ("Ferry", "One.", 1),
        ("Tram", "Two.", 2),
    ]


@pytest.mark.long
def test_the_calls_of_a_function_are_kept(project, model):
    project.write(
        "workflows/own.py",
        """
        from langchain_openai import ChatOpenAI
        def ask(value):
            return ChatOpenAI(model="gpt-4o-mini").invoke([("system", "Own rules."), ("user", value)]).text
        """,
    )
    project.workflow(
        "nodes: {q: {type: input}, f: {type: python, call: 'own.py:ask'}, o: {type: output}}\nedges: [q -> f -> o]"
    )
    [call] = messages(project, project.run("Hi"))
    assert (prompt(call), call["reply"]) == ([("system", "Own rules."), ("user", "Hi")], "A reply.")


def test_the_call_that_finds_facts_is_kept(project):
    project.workflow(
        "nodes: {q: {type: input}, m: {type: memory, record: facts}, o: {type: output}}\nedges: [q -> m -> o]"
    )
    [call] = messages(project, project.run("I live in Oslo.", replies={"m": {"data": {"facts": []}}}))
    assert (call["node"], call["step"], call["reply"]) == ("m", "m@0", '{"facts": []}')
    assert "I live in Oslo." in call["prompt"][-1]["text"]
