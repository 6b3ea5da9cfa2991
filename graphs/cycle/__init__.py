"""The cycle: the graph that answers a message, an event or a goal. Start reading at `graph.py`."""
