"""What the strict stand-ins for providers share: a script of replies, and a record of what they rejected."""

import json
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler

from support.loopback import LoopbackServer
from support.openai_server import Say

KEY = "made-up-key"
THOUGHT = "Pondering in private. Quite so."
REFUSAL = "I cannot help with that."
READ, WROTE = 700, 30
RATE_LIMIT, BREAK_OFF = object(), object()
"""Steps beside `Say`: a 429 that asks for a wait, and the provider's way to fail after it has taken the request."""
WAIT = 7


@dataclass
class Response:
    body: str
    status: int = 200
    kind: str = "application/json"
    headers: dict = field(default_factory=dict)


class Rejected(Exception):
    def __init__(self, message, status=400, code=None):
        super().__init__(message)
        self.status, self.code = status, code


def require(condition, message, status=400, code=None):
    if not condition:
        raise Rejected(message, status, code)


def whole(body):
    return Response(json.dumps(body))


def events(items, *, named=False, end=""):
    lines = ((f"event: {item['type']}\n" if named else "") + f"data: {json.dumps(item)}\n\n" for item in items)
    return Response("".join(lines) + end, kind="text/event-stream")


def pieces(text):
    return [text[at : at + 5] for at in range(0, len(text), 5)]


class Provider(LoopbackServer):
    """Gives `steps` in order, then the last one again, but only to requests that pass `check`.

    A `Say` may have the `finish` "length" or "refusal", which each provider puts in its own words.
    """

    model = "any"
    root = "/v1"
    too_long = ""
    asks_for = WAIT
    """The wait that its 429 names, if any."""

    def __init__(self):
        super().__init__(Handler, self.root)
        self.steps = [Say("Hello.")]
        self.accepted, self.rejections = [], []
        self.longest = None
        """Its context, in characters of the request."""

    def respond(self, path, headers, request):
        try:
            self.check_key(headers)
            self.check(path, request)
            require(not self.longest or len(json.dumps(request)) <= self.longest, self.too_long)
        except Rejected as rejection:
            self.rejections.append(str(rejection))
            return Response(json.dumps(self.error(rejection)), rejection.status)
        self.accepted.append(request)
        step = self.steps.pop(0) if len(self.steps) > 1 else self.steps[0]
        if step is RATE_LIMIT:
            return self.rate_limit()
        if isinstance(step, Rejected):
            return Response(json.dumps(self.error(step)), step.status)
        return self.break_off(path, request) if step is BREAK_OFF else self.answer(step, path, request)

    def check_key(self, headers):
        require(headers["Authorization"] == f"Bearer {KEY}", "Incorrect API key provided", 401)

    def error(self, rejection):
        return {"error": {"message": str(rejection), "type": "invalid_request_error", "code": rejection.code}}

    def rate_limit(self):
        body = json.dumps(self.error(Rejected("Rate limit reached", 429)))
        return Response(body, 429, headers={"Retry-After": str(self.asks_for)} if self.asks_for else {})

    def break_off(self, path, request):
        return Response(json.dumps(self.error(Rejected("The server had an error", 500))), 500)

    @property
    def serial(self):
        """Makes ids and signatures that differ from one reply to the next."""
        return f"{len(self.accepted):04}"


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        response = self.server.respond(self.path, self.headers, request)
        body = response.body.encode()
        with suppress(ConnectionError):
            self.send_response(response.status)
            for name, value in {"Content-Type": response.kind, "Content-Length": len(body), **response.headers}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)
