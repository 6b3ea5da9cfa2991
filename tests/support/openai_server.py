"""A local server that speaks OpenAI's protocol, and fails in the ways that real ones do."""

import json
import threading
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler

from support.loopback import LoopbackServer


@dataclass
class Say:
    text: str = ""
    tool: str | None = None
    arguments: str = "{}"
    finish: str | None = None
    dropped: bool = False


@dataclass
class Fail:
    status: int
    message: str = "It went wrong."


@dataclass
class Endless:
    """A stream that repeats a piece of text, and never ends."""

    text: str
    pause: float = 0


HANG = object()


class OpenAIServer(LoopbackServer):
    """Gives `steps` in order, then the last one again. A step may be a function of the request."""

    def __init__(self):
        super().__init__(Handler, "/v1")
        self.steps = [Say("Hello.")]
        self.requests = []
        self.keys = []
        self.stopping = threading.Event()
        self.asked = threading.Event()

    def __exit__(self, *_):
        self.stopping.set()
        super().__exit__()


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_POST(self):
        server = self.server
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        server.requests.append(request)
        server.keys.append(self.headers["Authorization"])
        step = server.steps.pop(0) if len(server.steps) > 1 else server.steps[0]
        step = step(request) if callable(step) else step
        server.asked.set()
        with suppress(ConnectionError):
            if step is HANG:
                server.stopping.wait()
            elif isinstance(step, Fail):
                self.send(step.status, json.dumps({"error": {"message": step.message}}))
            elif isinstance(step, Endless):
                self.stream_without_end(step)
            elif isinstance(step, dict):
                self.send(200, json.dumps(step))
            else:
                self.complete(step, request)

    def complete(self, say, request):
        function = {"name": say.tool, "arguments": say.arguments}
        call = {"index": 0, "id": f"call_{len(self.server.requests)}", "type": "function", "function": function}
        calls = {"tool_calls": [call]} if say.tool else {}
        finish = say.finish or ("tool_calls" if say.tool else "stop")
        head = {"id": "1", "created": 1, "model": request["model"]}
        usage = {"prompt_tokens": 700, "completion_tokens": 30, "total_tokens": 730}
        if not request.get("stream"):
            message = {"role": "assistant", "content": say.text, **calls}
            choice = {"index": 0, "message": message, "finish_reason": finish}
            return self.send(200, json.dumps({**head, "choices": [choice], "usage": usage}))
        deltas = [
            {"role": "assistant"},
            *({"content": say.text[at : at + 3]} for at in range(0, len(say.text), 3)),
            calls,
        ]
        events = [{"choices": [{"index": 0, "delta": delta}]} for delta in deltas]
        if not say.dropped:
            events += [
                {"choices": [{"index": 0, "delta": {}, "finish_reason": finish}]},
                {"choices": [], "usage": usage},
            ]
        body = "".join(f"data: {json.dumps({**head, **event})}\n\n" for event in events)
        return self.send(200, body + ("" if say.dropped else "data: [DONE]\n\n"), "text/event-stream")

    def stream_without_end(self, step):
        event = {"id": "1", "choices": [{"index": 0, "delta": {"role": "assistant", "content": step.text}}]}
        self.send(200, "", "text/event-stream")
        while not self.server.stopping.wait(step.pause):
            self.wfile.write(f"data: {json.dumps(event)}\n\n".encode())

    def send(self, status, body, kind="application/json"):
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.end_headers()
        self.wfile.write(body.encode())
