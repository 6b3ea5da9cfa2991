"""A mind for an existing LangChain agent: the cycle's own phases, run from the agent's hooks."""
