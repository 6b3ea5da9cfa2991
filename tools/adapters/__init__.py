"""Turns LangChain tools, plain functions and MCP tools into our own."""
