"""The graphs, auth and routes that `langgraph.json` names.

Servers load this file as a second module, so it defines no class or function.
"""

from wakeful.app.integrations.graph_server import create_auth, create_routes
from wakeful.app.integrations.subgraph import create_graph, dependencies_of
from wakeful.graphs.deliberation.graph import build_deliberation
from wakeful.graphs.sleep.graph import build_sleep

cycle = create_graph()
sleep = build_sleep(dependencies_of(None)).compile(name="sleep")
deliberation = build_deliberation(dependencies_of(None)).compile(name="deliberation")
auth = create_auth()
routes = create_routes()
