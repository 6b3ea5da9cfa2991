"""An MCP server. With a port it speaks HTTP, and otherwise stdio."""

import os
import sys

from mcp import MCPError
from mcp.server.mcpserver import MCPServer
from mcp.types import CallToolResult

server = MCPServer("desk", log_level="ERROR")
tally = []


@server.tool()
def count(by: int) -> str:
    """Add to the tally."""
    tally.append(by)
    return f"tally {sum(tally)}, key {os.environ.get('OPENAI_API_KEY')}"


@server.tool()
def crash() -> str:
    """End the server."""
    os._exit(1)


@server.tool()
def echo(
    self: str, config: dict, run_manager: str, callbacks: str, runtime: str, tool_call_id: str, kwargs: str, title: str
) -> dict:
    """Give back arguments whose names mean something to LangChain."""
    return locals()


@server.tool()
def replay(given: dict) -> CallToolResult:
    """Give back this result, as it stands."""
    return CallToolResult.model_validate(given)


@server.tool()
def refuse() -> str:
    """Answer with an error of the protocol."""
    raise MCPError(-32602, "the desk is shut")


if __name__ == "__main__":
    if len(sys.argv) > 1:
        server.run("streamable-http", host="127.0.0.1", port=int(sys.argv[1]))
    else:
        server.run()
