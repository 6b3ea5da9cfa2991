"""Ollama's own API."""

import json

from support.providers.base import READ, THOUGHT, WROTE, Provider, Response, pieces, require


def lines(items):
    return Response("".join(f"{json.dumps(item)}\n" for item in items), kind="application/x-ndjson")


class Ollama(Provider):
    model = "ollama:local-model"
    root = ""
    too_long = "the input length exceeds the context length"
    asks_for = filtered = None
    sees = True

    def check(self, path, request):
        require(path == "/api/chat" and request["model"] == "local-model", f"model '{request['model']}' not found", 404)
        for message in request["messages"]:
            require(isinstance(message.get("content", ""), str), "cannot unmarshal array into content of type string")
            require(not any(image.startswith("data:") for image in message.get("images", ())), "illegal base64 data")
            for call in message.get("tool_calls", ()):
                require(isinstance(call["function"]["arguments"], dict), "cannot unmarshal string into arguments")

    def limit(self, request):
        return request["options"].get("num_predict")

    def error(self, rejection):
        return {"error": str(rejection)}

    def answer(self, say, path, request):
        written = [{"thinking": THOUGHT}, *({"content": each} for each in pieces(say.text))]
        if say.tool:
            written.append({"tool_calls": [{"function": {"name": say.tool, "arguments": json.loads(say.arguments)}}]})
        chunks = [
            {"model": "local-model", "message": {"role": "assistant", "content": "", **each}, "done": False}
            for each in [*written, {}]
        ]
        chunks[-1] |= {
            "done": True,
            "done_reason": say.finish or "stop",
            "prompt_eval_count": READ,
            "eval_count": WROTE,
        }
        return lines(chunks)

    def break_off(self, path, request):
        return lines([{"error": "an error was encountered while running the model"}])
