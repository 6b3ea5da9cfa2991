"""`web_fetch` and `web_search`. All that they return is untrusted."""

import json
import math
from collections.abc import Iterable

import httpx
from pydantic import Field

from wakeful.cognition.rules.policy import ActingSettings
from wakeful.cognition.types.calls import ToolResult
from wakeful.cognition.types.frozen import Frozen
from wakeful.cognition.types.limits import clip, count_tokens
from wakeful.tools.base import Situation, Tool, ToolFailure, builtin
from wakeful.tools.fetcher import Fetcher, Page
from wakeful.tools.settings import WebSettings
from wakeful.tools.threads import wait

RESULTS = 6


class Address(Frozen):
    url: str = Field(max_length=4000)
    part: int = Field(1, ge=1)


class Query(Frozen):
    query: str = Field(pattern=r"\S", max_length=500)


def web_tools(settings: WebSettings, acting: ActingSettings) -> list[Tool]:
    fetcher = Fetcher(settings)

    @builtin(Address, internal=False, never_rests=True, read_only=True, untrusted=True)
    def web_fetch(arguments: Address, situation: Situation) -> ToolResult:
        """Read a web page."""
        text = wait(lambda: _text_of(fetcher.get(arguments.url)), timeout=acting.timeout)
        return ToolResult(text=_part(text, arguments.part, acting.result_tokens))

    @builtin(Query, internal=False, read_only=True, untrusted=True)
    def web_search(arguments: Query, situation: Situation) -> ToolResult:
        """Search the web."""
        search = _searxng if settings.searxng_url else _ddgs
        found = wait(lambda: list(search(arguments.query, settings))[:RESULTS], timeout=acting.timeout)
        entries = [f"{clip(title, 40)}\n{url}\n{clip(snippet, 100)}" for title, url, snippet in found]
        return ToolResult(text="\n\n".join(entries) or "Nothing was found.")

    return [web_fetch, *([web_search] if settings.searxng_url or settings.ddgs else [])] if settings.enabled else []


def _text_of(page: Page) -> str:
    if page.kind in ("text/html", "application/xhtml+xml"):
        import trafilatura

        # With no charset in the header, trafilatura reads the page's own.
        html = page.body.decode(page.charset, "replace") if page.charset else page.body
        text = trafilatura.extract(html, url=page.url, include_links=True, favor_recall=True)
        return text or trafilatura.html2txt(html) or "The page has no text."
    if page.kind.startswith("text/") or page.kind.endswith(("json", "xml")):
        return page.body.decode(page.charset or "utf-8-sig", "replace")
    raise ToolFailure(f"The page is not text, but {page.kind[:100]}.")


def _part(text: str, number: int, tokens: int) -> str:
    size = max(len(text) * (tokens - 40) * 9 // (10 * max(count_tokens(text), 1)), 1)
    parts = max(math.ceil(len(text) / size), 1)
    if number > parts:
        raise ToolFailure(f"There is no part {number}. The last is part {parts}.")
    if parts == 1:
        return text
    return f"{text[(number - 1) * size : number * size]}\n[part {number} of {parts}]"


def _searxng(query: str, settings: WebSettings) -> Iterable[tuple[str, str, str]]:
    server = httpx.URL(f"{settings.searxng_url}".rstrip("/").removesuffix("/search") + "/search")
    fetcher = Fetcher(settings.model_copy(update={"private": (server.host,)}))  # the operator chose this host
    page = fetcher.get(str(server.copy_merge_params({"q": query, "format": "json"})))
    try:
        return [(r.get("title") or "", r["url"], r.get("content") or "") for r in json.loads(page.body)["results"]]
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise ToolFailure(
            "The search server did not answer in SearXNG's JSON. Its settings must allow that."
        ) from error


def _ddgs(query: str, settings: WebSettings) -> Iterable[tuple[str, str, str]]:
    try:
        from ddgs import DDGS
    except ImportError as error:
        raise ToolFailure('Searching needs Wakeful\'s "ddgs" extra, which is not installed.') from error
    found = DDGS(timeout=int(settings.timeout) or 1).text(query, max_results=RESULTS)
    return [(result["title"], result["href"], result["body"]) for result in found]
