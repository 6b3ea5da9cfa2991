"""OpenRouter's client, with two faults of its package mended."""

import re
from typing import Any

from langchain_core.messages import BaseMessage
from langchain_openrouter import ChatOpenRouter

_REPEATED = re.compile(r"\A(.+?)\1+\Z")


class OpenRouterChat(ChatOpenRouter):
    def _build_client(self) -> Any:
        client = super()._build_client()
        client.sdk_configuration.retry_config = None  # max_retries=0 leaves its default, which retries for an hour
        return client

    def _create_message_dicts(
        self, messages: list[BaseMessage], stop: list[str] | None
    ) -> tuple[list[dict[str, Any]], dict[str, Any]]:
        """Undo a bug in the package, which repeats a reasoning block's `format` once for each streamed piece."""
        sent, parameters = super()._create_message_dicts(messages, stop)
        for message in sent:
            if details := message.get("reasoning_details"):
                message["reasoning_details"] = [
                    each | {"format": _REPEATED.sub(r"\1", each["format"])} if each.get("format") else each
                    for each in details
                ]
        return sent, parameters
