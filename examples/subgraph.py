"""A mind as one node of your own graph, whose approvals come up as that graph's interrupts."""

from langchain_core.tools import StructuredTool
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.types import Command

from wakeful import Mind, create_graph
from wakeful.testing import ScriptedModel, call


def refund(order: int) -> str:
    """Refund an order."""
    return f"Order {order} is refunded."


def log(state: MessagesState) -> None:
    print("Sent to the customer:", state["messages"][-1].text)


model = ScriptedModel(call("refund", order=17), "Your refund is on its way.")
tools = [StructuredTool.from_function(refund, metadata={"approval": True})]

with Mind("example-mind", model=model, tools=tools) as mind:
    desk = StateGraph(MessagesState).add_node("mind", create_graph(mind)).add_node(log)
    graph = desk.add_edge(START, "mind").add_edge("mind", "log").compile(InMemorySaver())
    config = {"configurable": {"thread_id": "ticket-17"}}

    paused = graph.invoke({"messages": ["Please refund order 17"]}, config, context={"user": "bo"})
    print("It wants to run:", paused["__interrupt__"][0].value["tool"])
    graph.invoke(Command(resume="yes"), config)
