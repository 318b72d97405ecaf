"""Sets one program's fan-out up, then times it for each line read: `warm_fan_out.py PROGRAM MODEL REPLY TASKS`."""

import operator
import sqlite3
import sys
import time
import uuid
from typing import Annotated, TypedDict

program, model, reply, count = sys.argv[1:]
TASKS = [f"Describe harbour {number}" for number in range(int(count))]


def chat():
    from langchain_openai import ChatOpenAI

    return ChatOpenAI(model=model, max_tokens=2000, timeout=300, max_retries=0)


def cronograph():
    import runner

    workflow = runner.load_workflow("workflows/fan.yaml")
    return lambda: workflow.ask("\n".join(TASKS))


def openstategraph():
    from openstategraph import load_workflow

    workflow = load_workflow("peer/fan", model=chat())
    return lambda: workflow.ask("\n".join(f"{number}. {task}" for number, task in enumerate(TASKS, 1)))


def langgraph():
    from langgraph.checkpoint.sqlite import SqliteSaver
    from langgraph.graph import START, StateGraph
    from langgraph.types import Send

    class State(TypedDict):
        tasks: list[str]
        results: Annotated[list[str], operator.add]
        answer: str

    client, builder = chat(), StateGraph(State)
    builder.add_node("work", lambda task: {"results": [client.invoke([("system", "Do it."), ("user", task)]).text]})
    builder.add_node("join", lambda state: {"answer": "\n\n".join(state["results"])})
    builder.add_conditional_edges(START, lambda state: [Send("work", task) for task in state["tasks"]], ["work"])
    builder.add_edge("work", "join")
    graph = builder.compile(SqliteSaver(sqlite3.connect("checkpoints.db", check_same_thread=False)))

    def run():
        config = {"configurable": {"thread_id": uuid.uuid4().hex}, "max_concurrency": 8}
        return graph.invoke({"tasks": TASKS}, config, durability="sync")["answer"]

    return run


run = globals()[program]()
for _ in sys.stdin:
    began = time.perf_counter()
    answer = run()
    seconds = time.perf_counter() - began
    assert answer.count(reply) == len(TASKS), answer[:1000]
    print(seconds, flush=True)
