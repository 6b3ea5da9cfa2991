"""The graphs that `langgraph.json` names. Servers load this file as a second module, so it only imports."""

from wakeful.app.adapters import create_graph

cycle = create_graph()
