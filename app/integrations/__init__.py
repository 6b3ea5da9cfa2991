"""Wakeful inside a LangChain app or a graph server."""
