"""OpenAI with a reasoning model that takes tools only through the Responses API."""

from support.providers.base import READ, REFUSAL, WROTE, Provider, events, pieces, require, whole

USAGE = {
    "input_tokens": READ,
    "output_tokens": WROTE,
    "total_tokens": READ + WROTE,
    "input_tokens_details": {"cached_tokens": 0},
    "output_tokens_details": {"reasoning_tokens": 10},
}


class OpenAIResponses(Provider):
    model = "gpt-5.4"
    too_long = "Your input exceeds the context window of this model. Please adjust your input and try again."
    filtered = "refusal"
    sees = True

    def check(self, path, request):
        require(request["model"] == self.model, f"The model {request['model']} does not exist", 404)
        require(
            path == "/v1/responses",
            f"Function tools with reasoning_effort are not supported for {self.model} in /v1/chat/completions. "
            "To use function tools, use /v1/responses or set reasoning_effort to 'none'.",
        )
        for name in request.keys() & {"max_tokens", "max_completion_tokens", "messages", "temperature"}:
            require(False, f"Unsupported parameter: '{name}'")
        items = request["input"]
        ids = {kind: [each["call_id"] for each in items if each.get("type") == kind] for kind in CALL_AND_OUTPUT}
        require(ids["function_call"] == ids["function_call_output"], "No tool output found for function call")
        for item in items:
            if item.get("type") == "reasoning":
                is_whole = item.get("encrypted_content") == f"sealed-{item.get('id')}"
                require(is_whole, "Item not found. Items are not persisted when `store` is set to false.", 404)
            for part in item["content"] if isinstance(item.get("content"), list) else ():
                known = ("output_text", "refusal") if item["role"] == "assistant" else ("input_text", "input_image")
                require(part["type"] in known, f"Invalid value: '{part['type']}'")

    def limit(self, request):
        return request.get("max_output_tokens")

    def output(self, say, request):
        reasoning = {"type": "reasoning", "id": f"rs_{self.serial}", "summary": []}
        if "reasoning.encrypted_content" in request.get("include", ()):
            reasoning["encrypted_content"] = f"sealed-{reasoning['id']}"
        if say.tool:
            ids = {"id": f"fc_{self.serial}", "call_id": f"call_{self.serial}"}
            return [reasoning, {"type": "function_call", **ids, "name": say.tool, "arguments": say.arguments}]
        part = {"type": "output_text", "text": say.text, "annotations": []}
        part = {"type": "refusal", "refusal": REFUSAL} if say.finish == "refusal" else part
        message = {"type": "message", "id": f"msg_{self.serial}", "role": "assistant", "status": "completed"}
        return [reasoning, {**message, "content": [part]}]

    def answer(self, say, path, request):
        head = {"id": f"resp_{self.serial}", "object": "response", "created_at": 1, "model": self.model}
        head |= {"parallel_tool_calls": True, "tool_choice": "auto", "tools": []}
        response = {**head, "status": "completed", "output": self.output(say, request), "usage": USAGE}
        if say.finish == "length":
            response |= {"status": "incomplete", "incomplete_details": {"reason": "max_output_tokens"}}
        if not request.get("stream"):
            return whole(response)
        stream = [{"type": "response.created", "response": {**head, "status": "in_progress", "output": []}}]
        for at, item in enumerate(response["output"]):
            stream += [{**event, "output_index": at} for event in _events_of(item)]
        stream.append({"type": f"response.{response['status']}", "response": response})
        return events([{**event, "sequence_number": at} for at, event in enumerate(stream)], named=True)


CALL_AND_OUTPUT = ("function_call", "function_call_output")


def _events_of(item):
    empty = {"reasoning": {"encrypted_content": None}, "function_call": {"arguments": ""}, "message": {"content": []}}
    yield {"type": "response.output_item.added", "item": item | empty[item["type"]]}
    for piece in pieces(item.get("arguments", "")):
        yield {"type": "response.function_call_arguments.delta", "item_id": item["id"], "delta": piece}
    for part in item.get("content", ()):
        where = {"item_id": item["id"], "content_index": 0}
        for piece in pieces(part.get("text") or part.get("refusal", "")):
            yield {"type": f"response.{part['type']}.delta", "delta": piece, **where}
        yield {**part, "type": f"response.{part['type']}.done", **where}
    yield {"type": "response.output_item.done", "item": item}
