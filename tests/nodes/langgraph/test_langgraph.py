import textwrap
import threading

import pytest

import runner
from tests.support.flows import ending, flow, node
from tests.support.models import Answer
from tests.support.project import until

pytestmark = pytest.mark.long
MINI = 0.00045
HEAD = """
from langchain_openai import ChatOpenAI
from langgraph.graph import START, MessagesState, StateGraph
chat = ChatOpenAI(model="gpt-4o-mini", max_retries=0)
def of(*steps):
    return StateGraph(MessagesState).add_sequence([(f"s{n}", s) for n, s in enumerate(steps)]).add_edge(START, "s0")
def think(state):
    return {"messages": chat.invoke(state["messages"])}
"""


def given(project, source, top=None, **fields):
    project.write("workflows/mine.py", HEAD + textwrap.dedent(source))
    mine = node("langgraph", **{"graph": "mine.py:graph", "model": "openai:gpt-4o-mini", "max_calls": 2} | fields)
    first = node("input", text="{{ {'messages': [inputs.text]} }}")
    out = node("output", text="{{ value.messages[-1].content }}")
    project.workflow(flow("q -> mine -> out", top, q=first, mine=mine, out=out))


def warnings(record):
    return " ".join(warning["message"] for warning in record["warnings"])


@pytest.mark.usefixtures("either_database")
def test_calls_are_found_in_threads_subgraphs_streams_and_async_steps(project, model):
    source = """
        import threading
        def in_a_thread(state):
            thread = threading.Thread(target=lambda: chat.bind(max_tokens=9000).invoke("From a thread"))
            thread.start(), thread.join()
        async def awaited(state):
            await ChatOpenAI(model="gpt-4.1-nano").ainvoke("Awaited")
            assert [chunk async for chunk in chat.astream("Streamed")]
        def streamed(state):
            return {"messages": ("ai", "".join(chunk.text for chunk in chat.stream("Streamed")))}
        graph = of(in_a_thread, awaited, of(think).compile(), streamed)
    """
    given(project, source, max_calls=5, max_tokens=600)
    record = project.run("Hi")
    costs = [(call["model"], round(call["cost_usd"], 6)) for call in record["calls"]]
    mini = ("openai:gpt-4o-mini", MINI)
    assert costs == [mini, ("openai:gpt-4.1-nano", 0.0003), mini, mini, mini]
    assert [request["max_completion_tokens"] for request in model.requests] == [600] * 5
    assert "asked for up to 9,000 tokens" in warnings(record)
    said = {"role": "assistant", "type": "ai", "content": "A reply."}
    assert record["outputs"]["mine"] == {"messages": [{"role": "user", "type": "human", "content": "Hi"}, said, said]}


def test_one_call_too_many_is_not_sent_and_cannot_be_caught(project, model):
    source = """
        from concurrent.futures import ThreadPoolExecutor
        def ask(number):
            try:
                chat.invoke(str(number))
            except BaseException:
                pass
        graph = of(lambda state: list(ThreadPoolExecutor(4).map(ask, range(4))) and {})
    """
    given(project, source)
    model.answer = lambda prompt: Answer(wait=0.3)
    record = project.run("Hi", code=1)
    assert ending(record) == ("failed", "mine", "exhausted")
    assert (len(model.requests), record["cost_usd"]) == (2, pytest.approx(2 * MINI))


@pytest.mark.parametrize(
    ("call", "top", "policy", "kind", "words"),
    [
        ("chat.invoke('Hi', model='gpt-4o')", {}, {}, "model", "costs more than"),
        ("ChatOpenAI(model='made-up').invoke('Hi')", {}, {}, "model", "no known price"),
        ("chat.invoke('word ' * 20000)", {}, {}, "model", "more input than 16,000"),
        ("__import__('langchain_openai').OpenAI().invoke('Hi')", {}, {}, "model", "not a chat model"),
        ("ChatOpenAI(model='gpt-4.1-nano').invoke('Hi')", {}, {"models": ["*mini", "local"]}, "policy", "not allow"),
        ("chat.invoke('Hi')", {"budget": {"run": 0.0001}}, {}, "budget", "budget"),
    ],
)
def test_a_call_past_a_limit_is_not_sent(project, model, call, top, policy, kind, words):
    given(project, f"graph = of(lambda state: {call})", top)
    project.write("cronograph.yaml", {"policy": policy})
    record = project.run("Hi", code=1)
    assert (record["error"]["kind"], model.requests) == (kind, [])
    assert words in record["error"]["message"]


def test_a_retry_runs_the_graph_again_and_pays_only_for_what_had_no_reply(project, model):
    given(project, "graph = of(think, think).compile()")
    model.answer = lambda prompt: Answer(status=503 if len(model.prompts) == 2 else 200)
    record = project.run("Hi")
    assert [len(request["messages"]) for request in model.requests] == [1, 2, 2]
    assert (record["answer"], record["cost_usd"]) == ("A reply.", pytest.approx(2 * MINI))


def test_a_killed_run_ends_its_graph_and_a_retry_by_hand_asks_again(project, model):
    given(project, "graph = of(think, think)")
    model.answer = lambda prompt: Answer(hold=len(model.prompts) == 2)
    process = project.start("run w Hi")
    until(lambda: len(model.prompts) == 2)
    process.kill(), process.wait()
    until(lambda: model.hung_up)
    (run,) = project.runs()
    assert project.cli("runs retry --json", run["id"])["answer"] == "A reply."
    assert [len(request["messages"]) for request in model.requests] == [1, 2, 1, 2]


def test_a_script_stands_in_with_no_key(project):
    source = """
        from pydantic import BaseModel
        class Grade(BaseModel):
            grade: int
        def step(state):
            methods = ("json_schema", "function_calling")
            grades = [chat.with_structured_output(Grade, method=one).invoke("Grade").grade for one in methods]
            return {"messages": ("ai", f"{grades} {''.join(chunk.text for chunk in chat.stream('Say'))}")}
        graph = of(step)
    """
    given(project, source, max_calls=4)
    replies = [{"data": {"grade": 1}}, {"data": {"grade": 2}}, "Done."]
    assert project.run("Hi", replies={"mine": replies})["answer"] == "[1, 2] Done."
    assert ending(project.run("Hi", replies={"mine": []}, code=1)) == ("failed", "mine", "script")


def test_claude_is_held_to_max_tokens_and_its_tokens_are_streamed(project, model):
    source = """
        from langchain_anthropic import ChatAnthropic
        chat = ChatAnthropic(model="claude-haiku-4-5")
        graph = of(think)
    """
    given(project, source, model="anthropic:claude-haiku-4-5")
    seen = threading.Event()
    model.answer = lambda prompt: Answer(midway=lambda: seen.wait(60))
    tokens = []
    for event in runner.load_workflow(project.root / "workflows/w.yaml").stream("Hi"):
        if event["event"] == "token":
            tokens.append(event["text"]), seen.set()
    record = event["record"]
    assert (tokens, record.cost_usd, list(record.warnings)) == (["A re", "ply."], pytest.approx(0.0035), [])
    assert model.requests[0]["max_tokens"] == 2000


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("graph = 3", "mine.py:graph is of type int, not a graph"),
        ("graph = of(lambda state: 1 / 0)", "workflows/mine.py, line 8: ZeroDivisionError"),
        ("from langgraph.types import interrupt\ngraph = of(lambda state: interrupt('Sure?'))", "`approval` node"),
    ],
)
def test_a_mistake_in_the_graph_is_named(project, model, source, words):
    given(project, source)
    assert words in project.run("Hi", code=1)["error"]["message"]


def test_a_value_that_is_no_mapping_is_refused(project):
    given(project, "graph = of(think)")
    project.workflow(flow("q -> mine -> out", mine=node("langgraph", graph="mine.py:graph", max_calls=1)))
    assert ending(project.run("Hi", code=1)) == ("failed", "mine", "input")


def test_python_nodes_and_tools_are_priced_and_never_refused(project, model):
    project.write("workflows/mine.py", HEAD + "def f(text: str):\n    return chat.invoke(text).text")
    project.write("cronograph.yaml", {"policy": {"models": ["anthropic:*", "local"]}})
    top = {"model": "anthropic:claude-haiku-4-5", "tools": {"f": {"type": "python", "call": "mine.py:f"}}}
    project.workflow(flow("q -> p -> a -> out", top, p=node("python", call="mine.py:f"), a=node("agent", tools=["f"])))
    record = project.run("Hi", replies={"a": [{"tool": "f", "args": {"text": "Hm"}}, "Done."]})
    paid = [(call["node"], call["cost_usd"]) for call in record["calls"] if call["model"] == "openai:gpt-4o-mini"]
    assert paid == [("p", pytest.approx(MINI)), ("a", pytest.approx(MINI))]
    assert not any("max_completion_tokens" in request for request in model.requests)
    assert "policy does not allow" in warnings(record)
    assert project.run("Hi", replies={"p": "Scripted.", "a": "Done."})["outputs"]["p"] == "Scripted."


def test_a_function_that_imports_no_langchain_is_given_none(project):
    project.write("workflows/mine.py", "import sys\ndef f(): return [m for m in sys.modules if m.startswith('lang')]")
    project.workflow(flow("q -> p -> out", p=node("python", call="mine.py:f")))
    assert project.run("Hi")["outputs"]["p"] == []
