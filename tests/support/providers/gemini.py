"""Gemini's own API, with a model that signs its function calls."""

import json
from base64 import b64encode

from support.providers.base import (
    KEY,
    READ,
    THOUGHT,
    WAIT,
    WROTE,
    Provider,
    Rejected,
    Response,
    events,
    pieces,
    require,
    whole,
)

SIGNATURE = b64encode(b"signed thought!").decode()
STATUSES = {400: "INVALID_ARGUMENT", 404: "NOT_FOUND", 429: "RESOURCE_EXHAUSTED", 500: "INTERNAL"}
USAGE = {"promptTokenCount": READ, "candidatesTokenCount": WROTE, "totalTokenCount": READ + WROTE}


def having(content, kind):
    return [part for part in content["parts"] if kind in part]


class Gemini(Provider):
    model = "google_genai:gemini-3-any"
    root = ""
    too_long = "The input token count (3000) exceeds the maximum number of tokens allowed (2000)."
    filtered = "SAFETY"
    sees = True

    def check_key(self, headers):
        require(headers["x-goog-api-key"] == KEY, "API key not valid. Please pass a valid API key.")

    def check(self, path, request):
        require(path.startswith("/v1beta/models/gemini-3-any:"), "The model is not found for API version v1beta", 404)
        tools = json.dumps(request.get("tools", []))
        require("additionalProperties" not in tools and "additional_properties" not in tools, "Unknown name in tools")
        contents, calls = request["contents"], 0
        start = max(at for at, content in enumerate(contents) if content["role"] == "user" and having(content, "text"))
        for at, content in enumerate(contents):
            require(content.get("parts"), "contents.parts must not be empty")
            require(len(having(content, "functionResponse")) == calls, "Function responses must match the calls")
            made = having(content, "functionCall")
            calls = len(made)
            require(not made or (at and contents[at - 1]["role"] == "user"), "A call must follow a user turn")
            is_signed = not made or at < start or made[0].get("thoughtSignature") == SIGNATURE
            require(is_signed, "Function call is missing a thought_signature in functionCall parts.")

    def limit(self, request):
        return request["generationConfig"].get("maxOutputTokens")

    def error(self, rejection):
        return {"error": {"code": rejection.status, "message": str(rejection), "status": STATUSES[rejection.status]}}

    def rate_limit(self):
        body = self.error(Rejected("You exceeded your current quota, please check your plan and billing details.", 429))
        body["error"]["details"] = [{"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": f"{WAIT}s"}]
        return Response(json.dumps(body), 429)

    def answer(self, say, path, request):
        is_streamed = "streamGenerateContent" in path
        if say.finish == "blocked":
            blocked = {"promptFeedback": {"blockReason": "PROHIBITED_CONTENT"}, "usageMetadata": USAGE}
            return events([blocked]) if is_streamed else whole(blocked)
        parts = [{"text": THOUGHT, "thought": True}]
        parts += [{"text": each} for each in (pieces(say.text) if is_streamed else [say.text]) if each]
        if say.tool:
            call = {"name": say.tool, "args": json.loads(say.arguments)}
            parts.append({"functionCall": call, "thoughtSignature": SIGNATURE})
        finish = {"length": "MAX_TOKENS", "refusal": "SAFETY", None: "STOP"}[say.finish]
        *first, last = [[part] for part in parts] if is_streamed else [parts]
        chunks = [{"candidates": [{"content": {"role": "model", "parts": each}}]} for each in first]
        ending = {"content": {"role": "model", "parts": last}, "finishReason": finish}
        chunks.append({"candidates": [ending], "usageMetadata": USAGE, "modelVersion": "gemini-3-any"})
        return events(chunks) if is_streamed else whole(chunks[0])
