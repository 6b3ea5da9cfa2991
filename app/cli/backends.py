"""The back ends of `wakeful chat`, which have the same methods: a mind in this process, or a service over HTTP."""

import json
import threading
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

import httpx

from wakeful.app.mind import Mind
from wakeful.app.status import Status
from wakeful.cognition.rules.verdicts import Rule
from wakeful.cognition.types.errors import NotFound, SettingsError, WakefulError, explain
from wakeful.cognition.types.records import Record
from wakeful.cognition.types.replies import Reply, Token
from wakeful.cognition.types.timers import Notice
from wakeful.cognition.types.trace import Trace
from wakeful.memory.recall.embedders import EmbedderUnavailable
from wakeful.tools.threads import start

if TYPE_CHECKING:
    from wakeful.app.turns import Event

PAGE_SIZE = 500
"""The most items that the API returns at once."""


class LocalBackend:
    def __init__(self, mind: Mind) -> None:
        self._mind = mind
        self.title = f"{mind.runtime.settings.model or 'no model'} · {mind.home}"

    def start_heartbeat(self, stop: threading.Event, on_error: Callable[[WakefulError], None]) -> None:
        """Run background work until `stop` is set. Only a chat in a terminal calls this."""
        embedding = self._mind.runtime.home.embedding
        if embedding.must_download:  # now, so that its progress bar does not cross the prompt
            with suppress(EmbedderUnavailable):
                embedding.loaded()

        def load_and_run() -> None:
            mind = self._loaded()
            from wakeful.app.scheduler import run_heartbeats

            # The chat reads notices from the store, so that it also shows those of other processes.
            run_heartbeats(mind, stop, on_error)

        start(load_and_run)

    def _loaded(self) -> Mind:
        """The mind, once its graphs have loaded. They load in the background while the prompt is shown."""
        self._mind.runtime.load()
        return self._mind

    def stream(self, text: str, thread: str, episode: str) -> "AsyncIterator[Event]":
        return self._loaded().astream(text, thread, episode)

    async def answer(self, approval: str, *, approved: bool) -> Reply:
        mind = self._loaded()
        return await (mind.aapprove if approved else mind.areject)(approval)

    async def regenerate(self, episode: str) -> Reply:
        return await self._loaded().aregenerate(episode)

    def history(self, thread: str) -> list[Record]:
        return self._mind.memory.history(thread, PAGE_SIZE)

    def status(self) -> Status:
        return self._mind.status()

    def rules(self) -> list[Rule]:
        return self._mind.rules.list()

    def trace(self, episode: str | None) -> Trace:
        return self._mind.trace(episode)

    def take_notices(self) -> list[Notice]:
        if unseen := self._mind.notices.unseen():
            self._mind.notices.mark_seen(*(notice.id for notice in unseen))
        return unseen


class RemoteBackend:
    def __init__(self, url: str, key: str) -> None:
        if not url.startswith(("http://", "https://")):
            raise SettingsError("The service's address must begin with http:// or https://.")
        if not (key.isascii() and key.isprintable()):
            raise SettingsError("That is not an API key. `wakeful keys create` makes one, on the service's machine.")
        self.title = url = url.rstrip("/").removesuffix("/v1").removesuffix("/ui")
        self._options: dict[str, Any] = {
            "base_url": url,
            "headers": {"Authorization": f"Bearer {key}"},
            "timeout": httpx.Timeout(None, connect=10),
        }

    def start_heartbeat(self, stop: threading.Event, on_error: Callable[[WakefulError], None]) -> None:
        """The service has its own heartbeat."""

    async def stream(self, text: str, thread: str, episode: str) -> "AsyncIterator[Event]":
        kinds: dict[str, type[Event]] = {"token": Token, "reply": Reply}
        message, name = {"text": text, "thread": thread, "episode": episode}, ""
        with self._explain_errors():
            async with (
                httpx.AsyncClient(**self._options) as client,
                client.stream("POST", "/api/messages/stream", json=message) as response,
            ):
                if not response.is_success:
                    raise _failure(json.loads(await response.aread()))
                async for line in _lines(response):
                    field, _, value = line.partition(": ")
                    if field == "event":
                        name = value
                    elif field == "data" and name == "error":
                        raise _failure(json.loads(value))
                    elif field == "data":
                        yield kinds[name].model_validate_json(value)
            if name != "reply":
                raise httpx.ReadError("the answer was cut off")

    async def answer(self, approval: str, *, approved: bool) -> Reply:
        return await self._run_turn(f"/api/approvals/{approval}/{'approve' if approved else 'reject'}")

    async def regenerate(self, episode: str) -> Reply:
        return await self._run_turn(f"/api/episodes/{quote(episode, safe='')}/regenerate")

    def history(self, thread: str) -> list[Record]:
        return [Record(**record) for record in reversed(self._list("/api/messages", thread=thread))]

    def status(self) -> Status:
        return Status(**self._call("GET", "/status"))

    def rules(self) -> list[Rule]:
        return [Rule(**rule) for rule in self._list("/api/rules")]

    def trace(self, episode: str | None) -> Trace:
        episode = episode or next((each["id"] for each in self._list("/api/episodes", limit=1)), None)
        if not episode:
            raise NotFound("There is no trace yet. Ask something first.")
        return Trace(**self._call("GET", f"/api/traces/{quote(episode, safe='')}"))

    def take_notices(self) -> list[Notice]:
        unseen = [Notice(**each) for each in self._list("/api/notices", unseen=True)]
        if unseen:
            self._call("POST", "/api/notices/seen", json={"ids": [notice.id for notice in unseen]})
        return unseen[::-1]

    async def _run_turn(self, path: str) -> Reply:
        """The request is async, so that Ctrl-C stops the wait for the model."""
        with self._explain_errors():
            async with httpx.AsyncClient(**self._options) as client:
                return Reply(**_body(await client.post(path)))

    def _list(self, path: str, **params: object) -> Any:
        return self._call("GET", path, params={"limit": PAGE_SIZE, **params})["items"]

    def _call(self, method: str, path: str, **request: Any) -> Any:
        with self._explain_errors(), httpx.Client(**self._options) as client:
            return _body(client.request(method, path, **request))

    @contextmanager
    def _explain_errors(self) -> Iterator[None]:
        try:
            yield
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise WakefulError(f"Cannot reach {self.title}: {explain(error)}. Is `wakeful serve` running?") from error
        except (json.JSONDecodeError, KeyError, TypeError) as error:
            raise WakefulError(f"What answers at {self.title} is not a Wakeful service.") from error


async def _lines(response: httpx.Response) -> AsyncIterator[str]:
    """Split only at newlines. httpx's `aiter_lines` also splits at characters such as U+2028, which JSON leaves raw."""
    rest = ""
    async for text in response.aiter_text():
        *lines, rest = (rest + text).split("\n")
        for line in lines:
            yield line


def _body(response: httpx.Response) -> Any:
    if not response.is_success:
        raise _failure(response.json())
    return None if response.status_code == httpx.codes.NO_CONTENT else response.json()


def _failure(problem: Any) -> WakefulError:
    error = WakefulError(problem["error"]["message"])
    error.episode = problem["error"]["episode"]
    return error
