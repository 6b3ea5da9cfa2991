"""Runs a turn on a graph server, and forks it twice, as Studio can. Usage: python studio_fork.py URL"""

import sys

from langgraph_sdk import get_sync_client

(url,) = sys.argv[1:]

with get_sync_client(url=url, api_key=None) as client:
    thread = client.threads.create()["thread_id"]

    def run(title, **start):
        parts = client.runs.stream(thread, "wakeful", stream_mode="updates", **start)
        nodes = [node for part in parts if part.event == "updates" for node in part.data]
        print(f"{title}: {' → '.join(nodes)}")
        print(f"  reply: {client.threads.get_state(thread)['values']['messages'][-1]['content']}")

    run("Submit", input={"messages": ["Where shall I go for a weekend?"]})
    before = {state["next"][0]: state for state in client.threads.get_history(thread) if state["next"]}
    for seat in before["attend"]["tasks"][0]["result"]["workspace"]:
        print(f"  workspace: {seat['bid']['text']}")

    run("Re-run", checkpoint=before["act"]["checkpoint"])

    edit = {"draft": "- Vienna\n- Prague"}
    fork = client.threads.update_state(thread, edit, as_node="act", checkpoint=before["validate"]["checkpoint"])
    run("Fork", checkpoint=fork["checkpoint"])
