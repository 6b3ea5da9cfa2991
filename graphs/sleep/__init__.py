"""Sleep: the graph that turns records into facts, skills and summaries, and lets the rest fade."""
