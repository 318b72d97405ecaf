"""A team's program. It is run in the repo, and prints what it was given as JSON."""

import asyncio
import json
from typing import TypedDict

from langgraph.graph import START, StateGraph

import runner


class State(TypedDict):
    text: str
    answer: str
    status: str


chat = runner.load_workflow("workflows/chat.yaml")
seen = {}

record = chat.run("One.", thread="program")
seen["record"] = [record.thread, record.labels, record.reasoning_tokens, [one.action for one in record.actions]]
seen["answer"] = chat.ask("Two.", thread="program")

events = list(chat.stream(text="Three.", thread="program", tone="warm"))
seen["nodes"] = [event["node"] for event in events if event["event"] == "node_started"]
seen["finished"] = [event["node"] for event in events if event["event"] == "node_finished"]
seen["tokens"] = "".join(event["text"] for event in events if event["event"] == "token")
seen["calls"] = len({event["call"] for event in events if event["event"] == "token"})
seen["last"] = [events[-1]["event"], events[-1]["record"].inputs]

result = chat.graph.invoke({"text": "Four."}, {"configurable": {"thread_id": "program"}})
seen["graph"] = [result["answer"], result["outputs"], result["status"], result["run_id"] != record.id]
custom = chat.graph.stream({"text": "Five."}, stream_mode="custom")
seen["custom"] = "".join(event["text"] for event in custom if event["event"] == "token")
seen["drawing"] = "assistant" in chat.graph.get_graph().nodes
outer = StateGraph(State).add_node("chat", chat.graph).add_edge(START, "chat").compile()
seen["outer"] = asyncio.run(outer.ainvoke({"text": "Six."}))

kinds = runner.load_workflow("workflows/chores.yaml")
seen["plugin"] = kinds.ask()
try:
    runner.load_workflow("workflows/refund.yaml").graph.invoke({"text": "Refund order 7."})
except runner.CronographError:
    seen["waiting"] = "raised"
seen["langgraph"] = runner.load_workflow("workflows/note.yaml").ask("The pier closes.")

print(json.dumps(seen))
