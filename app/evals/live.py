"""A real model, under a cap, with every answer kept so that a rerun is free."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, cast

from langchain_core.messages import AIMessage, BaseMessage, message_to_dict, messages_from_dict

from wakeful.cognition.types.errors import WakefulError
from wakeful.graphs.llm.messages import traced
from wakeful.graphs.llm.providers import Route
from wakeful.graphs.llm.request import Request


class CapReached(WakefulError):
    """The whole evaluation has spent what it may."""


@dataclass
class Purse:
    cap: int
    spent: int = 0
    cached: int = 0
    """How many calls cost nothing."""


@dataclass(frozen=True)
class LiveModel:
    route: Route
    address: str | None
    cache: Path
    purse: Purse

    def answer(
        self, seed: int, messages: Sequence[BaseMessage], tools: Sequence[dict[str, Any]], limit: int
    ) -> AIMessage:
        """Within a seed, the same prompt gets the same answer on every rung, which is what pairs them."""
        asked = [self.route.name, self.address, seed, limit, tools, [traced(each).model_dump() for each in messages]]
        kept = self.cache / f"{hashlib.sha256(json.dumps(asked, sort_keys=True).encode()).hexdigest()}.json"
        if kept.exists():
            self.purse.cached += 1
            return cast(AIMessage, messages_from_dict([json.loads(kept.read_bytes())])[0])
        most = Request("act", "", messages, tools=tools).tokens + limit
        if self.purse.spent + most > self.purse.cap:
            raise CapReached(f"The next call could pass the cap of {self.purse.cap:,} tokens.")
        self.purse.spent += most  # it stands if the call fails, since the provider may have charged
        model = self.route.limited(limit)
        answer: AIMessage = (model.bind_tools(tools) if tools else model).invoke(messages)
        if answer.usage_metadata:
            self.purse.spent += answer.usage_metadata["total_tokens"] - most
        self.cache.mkdir(parents=True, exist_ok=True)
        draft = kept.with_suffix(".partial")
        draft.write_text(json.dumps(message_to_dict(answer), default=str))
        draft.replace(kept)
        return answer
