"""A mind for an agent that you already have. Put your own model in the place of the scripted one."""

from langchain.agents import create_agent

from wakeful import Mind, MindMiddleware
from wakeful.testing import ScriptedModel, call


def weather(city: str) -> str:
    """Look up the weather."""
    return f"It is raining in {city}."


model = ScriptedModel("Noted.", call("weather", city="Bergen"), "- rain\n- more rain", "Rain, as ever.")

with Mind("example-mind") as mind:
    mind.for_user("ana").rules.add("Never use bullet points")
    agent = create_agent(model, [weather], middleware=[MindMiddleware(mind)])

    for message in ("I live in Bergen", "How is the weather where I live?"):
        result = agent.invoke({"messages": [message]}, context={"user": "ana"})
        print(result["messages"][-1].text)

    trace = mind.for_user("ana").trace()
    print(f"Recalled: {trace.winners[-1].bid.text}. Revisions: {trace.revisions}.")
