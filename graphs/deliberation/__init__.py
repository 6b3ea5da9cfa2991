"""The graph that weighs a hard question from three perspectives."""
