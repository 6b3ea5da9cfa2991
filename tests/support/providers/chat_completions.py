"""Servers that speak Chat Completions, each with its own demands."""

import re
from itertools import pairwise

from support.openai_server import Say
from support.providers.base import (
    KEY,
    READ,
    REFUSAL,
    THOUGHT,
    WROTE,
    Provider,
    events,
    pieces,
    require,
    whole,
)

USAGE = {"prompt_tokens": READ, "completion_tokens": WROTE, "total_tokens": READ + WROTE}


def calling(messages):
    return [message for message in messages if message.get("tool_calls")]


def this_turn(messages):
    return messages[max(at for at, message in enumerate(messages) if message["role"] == "user") :]


def parts(messages):
    return [part for message in messages if isinstance(message.get("content"), list) for part in message["content"]]


class ChatCompletions(Provider):
    sees = True
    filtered = "content_filter"

    def check(self, path, request):
        require(path == f"{self.root}/chat/completions", "Not found", 404)
        require(request["model"] == self.model.split(":")[-1], f"The model {request['model']} does not exist", 404)
        unanswered = set()
        for message in request["messages"]:
            if message["role"] == "tool":
                require(message["tool_call_id"] in unanswered, "A tool message must answer a call before it")
                require(all(part["type"] == "text" for part in parts([message])), "A tool message takes only text")
                unanswered.remove(message["tool_call_id"])
            else:
                require(not unanswered, "Each tool call must be followed by its tool message")
                unanswered = {call["id"] for call in message.get("tool_calls") or ()}
        known = ("text", "image_url") if self.sees else ("text",)
        for part in parts(request["messages"]):
            require(part["type"] in known, f"unknown variant `{part['type']}`, expected `text`")
        self.demand(request, request["messages"])

    def demand(self, request, messages):
        """What this provider asks beyond the common format."""

    def limit(self, request):
        return request.get("max_tokens")

    def thinking(self):
        """The reasoning fields of a whole message."""
        return {}

    def thinking_deltas(self):
        return [{name: piece} for name, text in self.thinking().items() for piece in pieces(text)]

    def call(self, say):
        return {
            "id": f"call_{self.serial}",
            "type": "function",
            "function": {"name": say.tool, "arguments": say.arguments},
        }

    def call_deltas(self, call):
        first = {**call, "index": 0, "function": {"name": call["function"]["name"], "arguments": ""}}
        return [
            first,
            *({"index": 0, "function": {"arguments": each}} for each in pieces(call["function"]["arguments"])),
        ]

    def ending(self, say):
        """The finish reason, and the fields that hold the text."""
        if say.finish == "refusal":
            return self.filtered, {"content": ""}
        return say.finish or ("tool_calls" if say.tool else "stop"), {"content": say.text}

    def head(self, request):
        kind = "chat.completion.chunk" if request.get("stream") else "chat.completion"
        return {"id": "1", "object": kind, "created": 1, "model": request["model"], "system_fingerprint": "fp"}

    def answer(self, say, path, request):
        (finish, written), head = self.ending(say), self.head(request)
        if not request.get("stream"):
            calls = {"tool_calls": [self.call(say)]} if say.tool else {}
            message = {"role": "assistant", "content": None, **written, **self.thinking(), **calls}
            return whole(
                {**head, "choices": [{"index": 0, "message": message, "finish_reason": finish}], "usage": USAGE}
            )
        deltas = [{"role": "assistant", "content": ""}, *self.thinking_deltas()]
        deltas += [{name: piece} for name, text in written.items() for piece in pieces(text)]
        deltas += [{"tool_calls": [each]} for each in self.call_deltas(self.call(say))] if say.tool else []
        chunks = [{**head, "choices": [{"index": 0, "delta": delta, "finish_reason": None}]} for delta in deltas]
        last = {**head, "choices": [{"index": 0, "delta": {"content": ""}, "finish_reason": finish}], "usage": USAGE}
        return events([*chunks, last], end="data: [DONE]\n\n")


class OpenAIChat(ChatCompletions):
    """A model that takes tools through Chat Completions, but not the older name of the limit."""

    model = "o4-mini"
    too_long = "This model's maximum context length is 2000 tokens. Please reduce the length of the messages."

    def demand(self, request, messages):
        older = (
            "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead."
        )
        require("max_tokens" not in request, older, code="unsupported_parameter")
        require("temperature" not in request, "Unsupported parameter: 'temperature'")

    def limit(self, request):
        return request.get("max_completion_tokens")

    def ending(self, say):
        return ("stop", {"refusal": REFUSAL}) if say.finish == "refusal" else super().ending(say)


class DeepSeek(ChatCompletions):
    model = "deepseek:deepseek-any"
    sees = False
    too_long = "This model's maximum context length is 2000 tokens. However, you requested more."

    def demand(self, request, messages):
        problem = "The `reasoning_content` in the thinking mode must be passed back to the API."
        require(all("reasoning_content" in message for message in calling(messages)), problem)
        require(all(message["reasoning_content"] == THOUGHT for message in calling(this_turn(messages))), problem)

    def thinking(self):
        return {"reasoning_content": THOUGHT}

    def break_off(self, path, request):
        return self.answer(Say(finish="insufficient_system_resource"), path, request)


class OpenRouter(ChatCompletions):
    model = "openrouter:maker/any"
    root = "/api/v1"
    too_long = "This endpoint's maximum context length is 2000 tokens. However, you requested more."
    block = {"type": "reasoning.text", "format": "anthropic-claude-v1", "index": 0}  # noqa: RUF012

    def demand(self, request, messages):
        for message in calling(this_turn(messages)):
            sent = message.get("reasoning_details")
            require(sent == self.thinking()["reasoning_details"], f"Provider returned error, for {sent}")

    def limit(self, request):
        return request.get("max_tokens") or request.get("max_completion_tokens")

    def error(self, rejection):
        return {"error": {"code": rejection.status, "message": str(rejection)}}

    def thinking(self):
        return {"reasoning": THOUGHT, "reasoning_details": [{**self.block, "text": THOUGHT, "signature": "signed"}]}

    def thinking_deltas(self):
        texts = [{"reasoning": each, "reasoning_details": [{**self.block, "text": each}]} for each in pieces(THOUGHT)]
        return [*texts, {"reasoning_details": [{**self.block, "signature": "signed"}]}]

    def break_off(self, path, request):
        error = {"error": {"code": 502, "message": "Provider disconnected"}}
        choices = [{"index": 0, "delta": {"content": ""}, "finish_reason": "error"}]
        return events([{**self.head(request), **error, "choices": choices}]) if request.get("stream") else whole(error)


class Mistral(ChatCompletions):
    model = "mistralai:mistral-any"
    too_long = "Prompt contains 3000 tokens, too large for model with 2000 maximum context length"
    fields = frozenset({"model", "messages", "tools", "tool_choice", "stream", "max_tokens", "temperature", "top_p"})
    message_fields = frozenset({"role", "content", "tool_calls", "tool_call_id", "name", "prefix"})
    filtered = None

    def demand(self, request, messages):
        extra = (request.keys() - self.fields) | {
            name for each in messages for name in each.keys() - self.message_fields
        }
        require(not extra, f"extra_forbidden: Extra inputs are not permitted: {sorted(extra)}", 422)
        roles = [message["role"] for message in messages]
        require(("tool", "user") not in pairwise(roles), "Unexpected role 'user' after role 'tool'")
        require(roles[-1] in ("user", "tool"), "Expected last role User or Tool")
        for message in messages:
            is_empty = message["role"] == "assistant" and not (message.get("content") or message.get("tool_calls"))
            require(not is_empty, "Assistant message must have either content or tool_calls")
            for call in message.get("tool_calls") or ():
                require(re.fullmatch("[a-zA-Z0-9]{9}", call["id"]), "Tool call id must be a-z, A-Z, 0-9, length 9")

    def error(self, rejection):
        return {"object": "error", "message": str(rejection), "type": "invalid_request_error"}

    def call(self, say):
        return super().call(say) | {"id": f"Abcde{self.serial}"}

    def call_deltas(self, call):
        return [{**call, "index": 0}]

    def ending(self, say):
        return ("model_length", {"content": say.text}) if say.finish == "length" else super().ending(say)

    def break_off(self, path, request):
        return self.answer(Say(finish="error"), path, request)


class VLLM(ChatCompletions):
    model = "local-model"
    too_long = "This model's maximum context length is 2000 tokens. However, your request has 3000 input tokens."
    has_tool_flags = True
    asks_for = filtered = None

    def demand(self, request, messages):
        flags = '"auto" tool choice requires --enable-auto-tool-choice and --tool-call-parser to be set'
        require(self.has_tool_flags or "tools" not in request, flags)
        spoken = [each["role"] for each in messages if each["role"] in ("user", "assistant") and not calling([each])]
        require(all(one != other for one, other in pairwise(spoken)), "Conversation roles must alternate")
        require(all(each["role"] != "system" for each in messages[1:]), "System message must be at the beginning")

    def error(self, rejection):
        return {"error": {"message": str(rejection), "type": "BadRequestError", "code": rejection.status}}

    def thinking(self):
        return {"reasoning": THOUGHT}


class OllamaCompatible(ChatCompletions):
    """It reads only `max_tokens`."""

    model = "local-model"
    too_long = "the input length exceeds the context length"
    asks_for = filtered = None

    def thinking(self):
        return {"reasoning": THOUGHT}

    def call_deltas(self, call):
        return [{**call, "index": 0}]


class GeminiCompatible(ChatCompletions):
    model = "gemini-3-any"
    root = "/v1beta/openai"
    too_long = "The input token count (3000) exceeds the maximum number of tokens allowed (2000)."

    def check_key(self, headers):
        require(headers["Authorization"] == f"Bearer {KEY}", "Please pass a valid API key")

    def demand(self, request, messages):
        for message in calling(this_turn(messages)):
            call = message["tool_calls"][0]
            is_signed = call.get("extra_content") == self.signature(call["id"])
            require(is_signed, "Function call is missing a thought_signature in functionCall parts.")

    def error(self, rejection):
        return [{"error": {"code": rejection.status, "message": str(rejection), "status": "INVALID_ARGUMENT"}}]

    def signature(self, id_):
        return {"google": {"thought_signature": f"signed-{id_}"}}

    def call(self, say):
        call = super().call(say)
        return call | {"extra_content": self.signature(call["id"])}

    def call_deltas(self, call):
        return [call]  # whole, and with no index


def at_base_url(provider):
    """The same server, reached by its address alone and not through its own package."""
    return type(f"{provider.__name__}AtBaseUrl", (provider,), {"model": provider.model.split(":")[-1]})
