"""The graph of entities that appear together, and the links that use strengthens."""
