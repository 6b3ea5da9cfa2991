"""Runs the service in this process, so that a test can script its model."""

import asyncio
import json
import socket
import threading
from contextlib import ExitStack

import httpx
import uvicorn

import wakeful
from support.processes import wait_for


class Served:
    def __init__(self, mind, port=0):
        self.mind = mind
        self.app = wakeful.create_app(mind)
        self._socket = socket.create_server(("127.0.0.1", port))
        self.port = self._socket.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        self._server = uvicorn.Server(uvicorn.Config(self.app, log_config=None, ws="none"))
        self._thread = threading.Thread(target=self._server.run, args=([self._socket],), daemon=True)
        self._clients = ExitStack()

    def key(self, user=None):
        return self.mind.for_user(user or self.mind.user).keys.create().secret

    def client(self, user=None):
        return self.stranger(headers={"Authorization": f"Bearer {self.key(user)}"})

    def stranger(self, **options):
        return self._clients.enter_context(httpx.Client(base_url=self.url, timeout=60, **options))

    def drain(self):
        loop = self._server.servers[0].get_loop()
        asyncio.run_coroutine_threadsafe(self.app.state.service.drain(), loop).result()

    def __enter__(self):
        self._thread.start()
        wait_for(lambda: self._server.started)
        return self

    def __exit__(self, *_):
        self._clients.close()
        self.app.state.service.stopping.set()
        self._server.should_exit = True
        self._thread.join()
        self._socket.close()


def events(response):
    """The name and data of each server-sent event."""
    rest = ""
    for text in response.iter_text():
        *whole, rest = (rest + text).split("\n\n")
        for event in whole:
            fields = dict(line.split(": ", 1) for line in event.split("\n"))
            if "data" in fields:
                yield fields["event"], json.loads(fields["data"])
