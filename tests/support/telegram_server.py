"""A stand-in for Telegram's Bot API, written from its docs, and the people who write to the bot."""

import json
import threading
import time
from collections import Counter, defaultdict
from contextlib import suppress
from http.server import BaseHTTPRequestHandler
from itertools import count
from urllib.parse import parse_qsl, unquote

from support.loopback import LoopbackServer

SECRET = "AAstand-in_secret0123456789abcdefghi"
TOKEN = f"4242:{SECRET}"
BOT = {"id": 4242, "is_bot": True, "first_name": "Wakeful", "username": "wakeful_test_bot"}


class Failure(Exception):
    def __init__(self, status, description, **parameters):
        self.status = status
        self.body = {"ok": False, "error_code": status, "description": description}
        self.body |= {"parameters": parameters} if parameters else {}


def flood(seconds):
    return Failure(429, f"Too Many Requests: retry after {seconds}", retry_after=seconds)


def conflict():
    return Failure(409, "Conflict: terminated by other getUpdates request")


class TelegramServer(LoopbackServer):
    def __init__(self):
        super().__init__(_Handler)
        self.token = TOKEN
        self.updates = []
        """Those that are not confirmed."""
        self.update_ids = count(5000)
        self.message_ids = count(1)
        self.people = {}
        self.files = {}
        self.toasts = {}
        self.calls = []
        """The method, parameters and time of each."""
        self.failures = defaultdict(list)
        """By method, what its next calls meet: a `Failure`, or None to work."""
        self.statuses = Counter()
        self.changed = threading.Condition()
        self._poll = None

    def person(self, id_, name="Ana", kind="private"):
        return self.people.setdefault(id_, Person(self, id_, name, kind))

    def push(self, **update):
        with self.changed:
            self.updates.append({"update_id": next(self.update_ids), **update})
            self.changed.notify_all()
            return self.updates[-1]

    def times_of(self, method):
        return [at for name, _, at in self.calls if name == method]

    def hang_up(self):
        """End the open poll, as happens when its client goes away."""
        with self.changed:
            self._poll = None
            self.changed.notify_all()

    def answer(self, path, given):
        token, _, method = path.removeprefix("/file").removeprefix("/bot").partition("/")
        if token != self.token:
            raise Failure(401, "Unauthorized")
        if path.startswith("/file/"):
            return self.files[method.removeprefix("files/")]
        self.calls.append((method, given, time.monotonic()))
        if self.failures[method] and (failure := self.failures[method].pop(0)):
            raise failure
        if method not in _METHODS:
            raise Failure(404, "Not Found")
        return json.dumps({"ok": True, "result": _METHODS[method](self, **given)}).encode()

    def get_updates(self, offset=0, timeout=0, allowed_updates="[]"):
        kinds, poll = json.loads(allowed_updates), object()
        with self.changed:
            self._poll = poll
            self.changed.notify_all()
            self.changed.wait_for(lambda: self._poll is not poll or self._keep(int(offset), kinds), float(timeout))
            if self._poll not in (poll, None):
                raise conflict()
            return self.updates[:100]

    def send_message(self, chat_id, text="", reply_markup="{}", **options):
        person, markup = self._reachable(chat_id), json.loads(reply_markup)
        if not text.strip():
            raise Failure(400, "Bad Request: message text is empty")
        if len(text.encode("utf-16-le")) > 2 * 4096:
            raise Failure(400, "Bad Request: message is too long")
        buttons = {each["text"]: each["callback_data"] for row in markup.get("inline_keyboard", ()) for each in row}
        if not all(1 <= len(data.encode()) <= 64 for data in buttons.values()):
            raise Failure(400, "Bad Request: BUTTON_DATA_INVALID")
        message = {**person.new_message(text=text.strip()), "from": BOT}
        person.received.append({**message, "buttons": buttons, "options": options})
        return message

    def send_chat_action(self, chat_id, action):
        self._reachable(chat_id).actions.append(action)
        return True

    def answer_callback_query(self, callback_query_id, text=""):
        if self.toasts.get(callback_query_id, "unknown") is not None:
            raise Failure(400, "Bad Request: query is too old and response timeout expired or query ID is invalid")
        if len(text) > 200:
            raise Failure(400, "Bad Request: MESSAGE_TOO_LONG")
        self.toasts[callback_query_id] = text
        return True

    def edit_message_reply_markup(self, chat_id, message_id):
        for message in self._reachable(chat_id).received:
            if message["message_id"] == int(message_id):
                if not message["buttons"]:
                    raise Failure(400, "Bad Request: message is not modified")
                message["buttons"] = {}
                return _as_sent(message)
        raise Failure(400, "Bad Request: message to edit not found")

    def get_file(self, file_id):
        if file_id not in self.files:
            raise Failure(400, "Bad Request: invalid file_id")
        if len(self.files[file_id]) > 20 * 2**20:
            raise Failure(400, "Bad Request: file is too big")
        return {"file_id": file_id, "file_unique_id": file_id, "file_path": f"files/{file_id}"}

    def _keep(self, offset, kinds):
        """The updates below the offset are confirmed, and gone."""
        self.updates = [each for each in self.updates if each["update_id"] >= offset]
        self.updates = [each for each in self.updates if not kinds or each.keys() & kinds]
        return self.updates

    def _reachable(self, chat_id):
        if not (person := self.people.get(int(chat_id))):
            raise Failure(400, "Bad Request: chat not found")
        if person.has_blocked:
            raise Failure(403, "Forbidden: bot was blocked by the user")
        return person


_METHODS = {
    "getMe": lambda _: BOT,
    "getUpdates": TelegramServer.get_updates,
    "getFile": TelegramServer.get_file,
    "sendMessage": TelegramServer.send_message,
    "sendChatAction": TelegramServer.send_chat_action,
    "answerCallbackQuery": TelegramServer.answer_callback_query,
    "editMessageReplyMarkup": TelegramServer.edit_message_reply_markup,
}


class Person:
    def __init__(self, server, id_, name, kind):
        self._server = server
        self.user = {"id": abs(id_), "is_bot": False, "first_name": name}
        self.chat = {"id": id_, "type": kind, "first_name": name}
        self.received = []
        self.actions = []
        self.has_blocked = False
        self._read = 0

    @property
    def texts(self):
        return [message["text"] for message in self.received]

    def new_message(self, **fields):
        id_ = next(self._server.message_ids)
        return {"message_id": id_, "date": int(time.time()), "chat": self.chat, "from": self.user, **fields}

    def write(self, text=None, **fields):
        return self._server.push(message=self.new_message(**({"text": text} if text else {}), **fields))

    def upload(self, data, **fields):
        self._server.files[id_ := f"file{len(self._server.files)}"] = data
        return {"file_id": id_, "file_unique_id": id_, "file_size": len(data), **fields}

    def read(self):
        """Wait for the bot's next message."""
        self._wait(lambda: len(self.received) > self._read)
        self._read += 1
        return self.received[self._read - 1]

    def ask(self, text=None, **fields):
        self.write(text, **fields)
        return self.read()["text"]

    def reply_to(self, message, text):
        return self.ask(text, reply_to_message=_as_sent(message))

    def press(self, message, data):
        """Returns what the app then shows. A client can send any data."""
        self._server.toasts[id_ := f"query{len(self._server.toasts)}"] = None
        query = {"id": id_, "from": self.user, "chat_instance": "1", "data": data}
        self._server.push(callback_query={**query, "message": {**_as_sent(message), "chat": self.chat}})
        self._wait(lambda: self._server.toasts[id_])
        return self._server.toasts[id_]

    def _wait(self, condition):
        with self._server.changed:
            assert self._server.changed.wait_for(condition, 60), f"the bot said only {self.texts}"


def _as_sent(message):
    return {name: value for name, value in message.items() if name not in ("buttons", "options")}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        given = dict(parse_qsl(self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()))
        try:
            status, body = 200, self.server.answer(unquote(self.path), given)
        except Failure as failure:
            status, body = failure.status, json.dumps(failure.body).encode()
        with suppress(ConnectionError):
            self.send_response(status)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)
        with self.server.changed:
            self.server.statuses[status] += 1
            self.server.changed.notify_all()

    def do_GET(self):
        self.do_POST()

    def log_message(self, *_):
        pass
