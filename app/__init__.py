"""The entry points: `Mind`, the CLI, the HTTP service, chat channels and the LangChain integrations."""
