"""Talks to a mind on a graph server. Usage: python remote_client.py URL KEY"""

import sys

from langgraph.pregel.remote import RemoteGraph
from langgraph_sdk import get_sync_client

url, key = sys.argv[1:]

with get_sync_client(url=url, api_key=key) as client:
    mind = RemoteGraph("wakeful", sync_client=client)
    for message in ("My bike is red", "What colour is my bike?"):
        config = {"configurable": {"thread_id": client.threads.create()["thread_id"]}}
        print(mind.invoke({"messages": [("user", message)]}, config)["messages"][-1]["content"])
