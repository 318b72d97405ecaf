"""A plain LangGraph, which knows nothing of Cronograph."""

from typing import TypedDict

from langchain_openai import ChatOpenAI
from langgraph.graph import END, START, StateGraph

MOST_WORDS = 12
chat = ChatOpenAI(model="gpt-4o-mini")


class Note(TypedDict):
    change: str
    draft: str


def write(state: Note) -> dict[str, str]:
    return {"draft": chat.invoke(f"Write a one-sentence release note for this change: {state['change']}").text}


def shorten(state: Note) -> dict[str, str]:
    return {"draft": chat.invoke(f"Say this in at most {MOST_WORDS} words: {state['draft']}").text}


def next_step(state: Note) -> str:
    return "shorten" if len(state["draft"].split()) > MOST_WORDS else END


graph = StateGraph(Note).add_node(write).add_node(shorten).add_edge(START, "write")
graph.add_conditional_edges("write", next_step).add_conditional_edges("shorten", next_step)
