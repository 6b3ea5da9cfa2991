"""Calls a real model under a token cap, and caches each answer on disk so that a rerun is free."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, cast

from langchain_core.messages import AIMessage, BaseMessage, message_to_dict, messages_from_dict

from wakeful.app.runtime import route_to
from wakeful.app.settings import Settings
from wakeful.cognition.types.errors import WakefulError
from wakeful.graphs.llm.clients import tools_for
from wakeful.graphs.llm.errors import client_changes
from wakeful.graphs.llm.messages import traced
from wakeful.graphs.llm.providers import Route
from wakeful.graphs.llm.request import Request


class CapReached(WakefulError):
    """The next call could take the evaluation over its token cap."""


@dataclass
class TokenBudget:
    cap: int
    spent: int = 0
    cached: int = 0
    """How many calls were answered from the cache."""


@dataclass(frozen=True)
class LiveModel:
    route: Route
    address: str | None
    cache: Path
    budget: TokenBudget

    def answer(
        self, seed: int, messages: Sequence[BaseMessage], tools: Sequence[dict[str, Any]], limit: int
    ) -> AIMessage:
        """For one seed, the same prompt gets the same cached answer on every rung, which pairs their results."""
        key = [self.route.name, self.address, seed, limit, tools, [traced(each).model_dump() for each in messages]]
        entry = self.cache / f"{hashlib.sha256(json.dumps(key, sort_keys=True).encode()).hexdigest()}.json"
        if entry.exists():
            self.budget.cached += 1
            return cast(AIMessage, messages_from_dict([json.loads(entry.read_bytes())])[0])
        most = Request("act", "", messages, tools=tools).tokens + limit
        if self.budget.spent + most > self.budget.cap:
            raise CapReached(f"The next call could pass the cap of {self.budget.cap:,} tokens.")
        self.budget.spent += most  # not refunded if the call fails, since the provider may have charged
        answer = self._ask(messages, tools, limit)
        if answer.usage_metadata:
            self.budget.spent += answer.usage_metadata["total_tokens"] - most
        self.cache.mkdir(parents=True, exist_ok=True)
        draft = entry.with_suffix(".partial")
        draft.write_text(json.dumps(message_to_dict(answer), default=str))
        draft.replace(entry)
        return answer

    def _ask(self, messages: Sequence[BaseMessage], tools: Sequence[dict[str, Any]], limit: int) -> AIMessage:
        while True:
            model = self.route.limited(limit)
            try:
                return (model.bind_tools(tools_for(model, tools)) if tools else model).invoke(messages)
            except Exception as error:  # the server may only be asking for another form of the request
                if not self.route.apply_client_changes(model, client_changes(error)):
                    raise


def live_model(name: str, settings: Settings, budget: TokenBudget) -> LiveModel:
    route = route_to(name, settings if settings.model else settings.model_copy(update={"model": name}))
    return LiveModel(route, settings.base_url, settings.home / "evals" / "cache", budget)
