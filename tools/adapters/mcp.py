"""Connects to MCP servers and wraps their tools. If a server is down, turns go on without its tools."""

import asyncio
import contextvars
import re
import threading
import time
from collections.abc import Awaitable, Callable, Coroutine, Mapping
from concurrent.futures import Future
from contextlib import AsyncExitStack, suppress
from pathlib import Path
from typing import Any, TypeVar

from langchain_core.messages import ToolMessage
from langchain_core.tools import BaseTool, StructuredTool
from pydantic import SecretStr

from wakeful.cognition.rules.policy import listed
from wakeful.cognition.types.errors import explain
from wakeful.tools.adapters.langchain import adopt
from wakeful.tools.base import Tool, ToolFailure
from wakeful.tools.settings import ServerSettings
from wakeful.tools.threads import TimedOut, wait

T = TypeVar("T")
RETRY_SECONDS = 60


class _VerbatimTool(StructuredTool):
    """Passes on every argument. A plain `StructuredTool` takes `config`, `run_manager` and `self` for its own."""

    coroutine: Callable[..., Awaitable[ToolMessage]]

    async def _arun(self, /, **arguments: Any) -> ToolMessage:  # type: ignore[override]
        return await self.coroutine(**arguments)


class _Server:
    """The connection state of one server. Only the event loop of `Servers` changes it."""

    def __init__(self, name: str, settings: ServerSettings) -> None:
        self.name = name
        self.settings = settings
        self.tools: list[Tool] = []
        self.problem: str | None = None
        self.retry_at: float | None = 0
        """When to connect next, or None while it is up."""
        self.session = AsyncExitStack()

    def client(self, log: Path) -> Any:
        from fastmcp import Client
        from fastmcp.client.transports import StdioTransport, StreamableHttpTransport

        given = self.settings
        if given.url:
            return Client(StreamableHttpTransport(given.url, _revealed(given.headers)))
        # The SDK gives the child only a few harmless variables beside `env`.
        return Client(
            StdioTransport(f"{given.command}", list(given.args), _revealed(given.env), keep_alive=False, log_file=log)
        )


class Servers:
    """MCP clients are async and keep a session, so they get a loop of their own, which sync and async turns share."""

    def __init__(self, settings: Mapping[str, ServerSettings], log: Path, timeout: float) -> None:
        self._servers = [_Server(name, each) for name, each in settings.items()]
        self._log = log
        self._timeout = timeout
        self._loop: tuple[asyncio.AbstractEventLoop, threading.Thread] | None = None
        self._starting = threading.Lock()
        self._connecting = asyncio.Lock()

    def none(self) -> "Servers":
        return Servers({}, self._log, self._timeout)

    def tools(self) -> list[Tool]:
        return [tool for server in self._servers for tool in server.tools]

    def connect(self) -> list[str]:
        """Connect to the servers that are due for an attempt, and return a warning for each that is down."""
        if self._due():
            connecting = self._submit(self._connect_all())
            wait(connecting.result, lambda: asyncio.shield(asyncio.wrap_future(connecting)))
        return [
            f"The MCP server {s.name} is down, so its tools are missing: {s.problem}"
            for s in self._servers
            if s.problem
        ]

    def close(self) -> None:
        if self._loop:
            for server in self._servers:
                self._submit(self._disconnect(server)).result()
            (loop, thread), self._loop = self._loop, None
            loop.call_soon_threadsafe(loop.stop)
            thread.join()
            loop.close()

    def _due(self) -> list[_Server]:
        return [s for s in self._servers if s.retry_at is not None and s.retry_at <= time.monotonic()]

    def _submit(self, work: Coroutine[Any, Any, T]) -> Future[T]:
        with self._starting:
            if self._loop is None:
                loop = asyncio.new_event_loop()
                self._loop = loop, threading.Thread(target=loop.run_forever, name="wakeful-mcp", daemon=True)
                self._loop[1].start()
        # An empty context keeps the calling run's callbacks and config out of a session that outlives it.
        return contextvars.Context().run(asyncio.run_coroutine_threadsafe, work, self._loop[0])

    async def _connect_all(self) -> None:
        async with self._connecting:
            await asyncio.gather(*map(self._connect, self._due()))

    async def _connect(self, server: _Server) -> None:
        await self._disconnect(server)
        try:
            from langchain_core._api import suppress_langchain_beta_warning

            with suppress_langchain_beta_warning():
                from langchain.mcp import as_langchain_tool
            client = server.client(self._log)
            async with asyncio.timeout(server.settings.connect_timeout):
                await server.session.enter_async_context(client)
                remote = [await as_langchain_tool(tool, client) for tool in await client.list_tools()]
            server.tools = [self._adopt(tool, server, client) for tool in remote]
            server.problem = server.retry_at = None
        except Exception as error:  # noqa: BLE001 (a boundary: reported with every turn)
            missing = isinstance(error, ImportError)
            server.problem = 'install Wakeful with its "mcp" extra.' if missing else explain(error, 160)
            server.tools, server.retry_at = [], time.monotonic() + RETRY_SECONDS

    async def _disconnect(self, server: _Server) -> None:
        with suppress(Exception):  # a session that has broken can only be dropped
            await asyncio.wait_for(server.session.aclose(), 5)

    def _adopt(self, remote: BaseTool, server: _Server, client: Any) -> Tool:
        async def call(**arguments: Any) -> ToolMessage:
            return await asyncio.wrap_future(self._submit(_call(remote.name, arguments, server, client)))

        marks = {"untrusted": not server.settings.trusted, "read_only": listed(remote.name, server.settings.read_only)}
        name = re.sub(r"[^A-Za-z0-9_-]", "_", f"{server.name}_{remote.name}")[:64]
        local = _VerbatimTool(
            name=name,
            description=remote.description[:1000],
            args_schema=remote.args_schema or {},
            coroutine=call,
            metadata=marks,
        )
        return adopt(local, self._timeout)


async def _call(name: str, arguments: dict[str, Any], server: _Server, client: Any) -> ToolMessage:
    from mcp import MCPError

    from wakeful.tools.adapters.mcp_results import blocks_of

    try:
        result = await client.call_tool_mcp(name, arguments)
    except BaseException as error:
        if not await _is_alive(client):
            server.retry_at = 0
        if not isinstance(error, Exception):
            raise
        if server.retry_at is not None:
            raise TimedOut("the server went away during the call") from error
        # The text of any other error may hold the server's address, with a secret in it.
        reason = error.message if isinstance(error, MCPError) else type(error).__name__
        raise ToolFailure(f"The call failed: {reason}") from error
    return ToolMessage([*blocks_of(result)], tool_call_id="call", status="error" if result.is_error else "success")


async def _is_alive(client: Any) -> bool:
    try:
        await asyncio.wait_for(client.list_tools(cache_mode="bypass"), 5)
    except Exception:  # noqa: BLE001 (however it fails, the answer is no)
        return False
    return True


def _revealed(secrets: Mapping[str, SecretStr]) -> dict[str, str]:
    return {name: value.get_secret_value() for name, value in secrets.items()}
