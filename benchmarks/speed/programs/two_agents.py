"""Two agents in plain LangGraph, with Cronograph's client and durability: `two_agents.py MODEL TEXT`."""

import sys
import uuid
from typing import TypedDict

from langchain_openai import ChatOpenAI
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.graph import START, StateGraph

chat = ChatOpenAI(model=sys.argv[1], max_tokens=2000, timeout=300, max_retries=0)


class State(TypedDict):
    text: str


def agent(instructions):
    return lambda state: {"text": chat.invoke([("system", instructions), ("user", state["text"])]).text}


builder = StateGraph(State).add_sequence([("draft", agent("Write a draft.")), ("edit", agent("Shorten it."))])
builder.add_edge(START, "draft")
with SqliteSaver.from_conn_string("checkpoints.db") as saver:
    config = {"configurable": {"thread_id": uuid.uuid4().hex}}
    print(builder.compile(saver).invoke({"text": sys.argv[2]}, config, durability="sync")["text"])
