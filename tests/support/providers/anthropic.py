"""Anthropic's Messages API, with a model that always thinks."""

import hashlib
import json
import re

from support.providers.base import KEY, READ, THOUGHT, WROTE, Provider, Response, events, pieces, require, whole

TYPES = {400: "invalid_request_error", 401: "authentication_error", 404: "not_found_error", 429: "rate_limit_error"}
OVERLOADED = {"type": "error", "error": {"type": "overloaded_error", "message": "Overloaded"}}


def blocks(content):
    listed = [{"type": "text", "text": content}] if isinstance(content, str) else content
    return [{name: value for name, value in block.items() if name != "cache_control"} for block in listed]


def signature(request, before):
    """A thinking block is bound to the system prompt, the tools and the messages that came before it."""
    messages = [(message["role"], blocks(message["content"])) for message in request["messages"][:before]]
    prefix = [blocks(request.get("system", [])), request.get("tools"), messages]
    return hashlib.sha256(json.dumps(prefix, sort_keys=True).encode()).hexdigest()


class Anthropic(Provider):
    model = "anthropic:claude-any"
    root = ""
    too_long = "prompt is too long: 3000 tokens > 2000 maximum"
    filtered = "refusal"
    sees = True

    def check_key(self, headers):
        require(headers["x-api-key"] == KEY or headers["Authorization"] == f"Bearer {KEY}", "invalid x-api-key", 401)

    def check(self, path, request):
        require(path.startswith("/v1/messages") and request["model"] == "claude-any", f"model: {request['model']}", 404)
        require("max_tokens" in request, "max_tokens: Field required")
        require(request["messages"][-1]["role"] == "user", "The conversation must end with a user message.")
        require(json.dumps(request).count('"cache_control"') <= 4, "A maximum of 4 blocks with cache_control")
        calls = []
        for at, message in enumerate(request["messages"]):
            content = blocks(message["content"])
            require(content, f"messages.{at}: all messages must have non-empty content")
            results = [block.get("tool_use_id") for block in content[: len(calls)]]
            require(results == calls, "`tool_use` ids were found without `tool_result` blocks immediately after")
            calls = [block["id"] for block in content if block["type"] == "tool_use"]
            require(all(re.fullmatch(r"[\w-]+", id_) for id_ in calls), "tool_use.id: String should match pattern")
            for block in content:
                require(block["type"] != "text" or block["text"].strip(), "text content blocks must be non-empty")
                require(block["type"] != "image" or block["source"]["media_type"], "image.source: Field required")
                require(
                    block["type"] != "thinking" or block["signature"] == signature(request, at),
                    f"messages.{at}.content.0: Invalid `signature` in `thinking` block. "
                    "The block is bound to a different conversation.",
                )

    def limit(self, request):
        return request["max_tokens"]

    def error(self, rejection):
        return {"type": "error", "error": {"type": TYPES[rejection.status], "message": str(rejection)}}

    def head(self):
        usage = {"input_tokens": READ, "output_tokens": WROTE}
        return {
            "id": f"msg_{self.serial}",
            "type": "message",
            "role": "assistant",
            "model": "claude-any",
            "usage": usage,
        }

    def answer(self, say, path, request):
        content = [{"type": "thinking", "thinking": THOUGHT, "signature": signature(request, len(request["messages"]))}]
        content += [{"type": "text", "text": say.text}] if say.text else []
        if say.tool:
            call = {"id": f"toolu_{self.serial}", "name": say.tool, "input": json.loads(say.arguments)}
            content.append({"type": "tool_use", **call})
        stop = {"length": "max_tokens", "refusal": "refusal", None: "tool_use" if say.tool else "end_turn"}[say.finish]
        if not request.get("stream"):
            return whole({**self.head(), "content": content, "stop_reason": stop})
        stream = [{"type": "message_start", "message": {**self.head(), "content": []}}]
        stream += [{**event, "index": at} for at, block in enumerate(content) for event in _events_of(block)]
        stream.append({"type": "message_delta", "delta": {"stop_reason": stop}, "usage": self.head()["usage"]})
        return events([*stream, {"type": "message_stop"}], named=True)

    def break_off(self, path, request):
        if not request.get("stream"):
            return Response(json.dumps(OVERLOADED), 529)
        return events([{"type": "message_start", "message": {**self.head(), "content": []}}, OVERLOADED], named=True)


def _events_of(block):
    kind = block["type"]
    if kind == "tool_use":
        empty = {"input": {}}
        deltas = [{"type": "input_json_delta", "partial_json": each} for each in pieces(json.dumps(block["input"]))]
    else:
        empty = {name: "" for name in block if name != "type"}
        deltas = [{"type": f"{kind}_delta", kind: each} for each in pieces(block[kind])]
        deltas += [{"type": "signature_delta", "signature": block["signature"]}] if kind == "thinking" else []
    yield {"type": "content_block_start", "content_block": block | empty}
    yield from ({"type": "content_block_delta", "delta": delta} for delta in deltas)
    yield {"type": "content_block_stop"}
