from typing import TypedDict

from langchain_openai import ChatOpenAI
from langgraph.graph import START, StateGraph


class Note(TypedDict):
    change: str
    draft: str


def write(state):
    return {"draft": ChatOpenAI(model="small", max_retries=0).invoke(f"Write a note: {state['change']}").text}


graph = StateGraph(Note).add_node(write).add_edge(START, "write")
