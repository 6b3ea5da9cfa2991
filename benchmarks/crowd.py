"""Many users at once against `wakeful serve`, with a local model that takes one second."""

import argparse
import asyncio
import os
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import httpx

from wakeful import Mind

ANSWER = (
    b'{"id": "1", "created": 1, "model": "stub", "choices": [{"index": 0, "finish_reason": "stop", '
    b'"message": {"role": "assistant", "content": "I have made a note of that."}}]}'
)


class SlowModel(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["Content-Length"]))
        time.sleep(1)
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(ANSWER)

    def log_message(self, *_: object) -> None:
        pass


class Stub(ThreadingHTTPServer):
    request_queue_size = 1024


def message(user: str, number: int) -> str:
    return f"Parcel {number} of {user} goes to dock {number * 7}. Where did the last one go?"


async def talk(url: str, keys: dict[str, str], turns: int) -> tuple[list[float], int]:
    """Each user sends the next message as soon as the last is answered. Returns the times and the errors."""
    times: list[float] = []
    failures = 0

    async def converse(client: httpx.AsyncClient, user: str, count: int) -> None:
        nonlocal failures
        for number in range(count):
            started = time.perf_counter()
            headers = {"Authorization": f"Bearer {keys[user]}"}
            response = await client.post("/api/messages", json={"text": message(user, number)}, headers=headers)
            times.append(time.perf_counter() - started)
            failures += not response.is_success

    async with httpx.AsyncClient(base_url=url, timeout=300, limits=httpx.Limits(max_keepalive_connections=0)) as client:
        await converse(client, "warm-up", 1)
        times.clear()
        await asyncio.gather(*(converse(client, user, turns) for user in keys if user != "warm-up"))
    return times, failures


def is_whole(mind: Mind, turns: int) -> bool:
    """Whether the store holds each of the user's messages once, in order, with its reply."""
    said = [record.text for record in mind.memory.history(limit=10 * turns)]
    return len(said) == 2 * turns and said[::2] == [message(mind.user, number) for number in range(turns)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--users", type=int, default=50)
    parser.add_argument("--turns", type=int, default=10)
    options = parser.parse_args()
    users = [f"user-{number}" for number in range(options.users)]
    with tempfile.TemporaryDirectory() as home, Stub(("127.0.0.1", 0), SlowModel) as stub, Mind(home) as mind:
        threading.Thread(target=stub.serve_forever, daemon=True).start()
        keys = {user: mind.for_user(user).keys.create().secret for user in ["warm-up", *users]}
        model = {"WAKEFUL_MODEL": "stub", "WAKEFUL_BASE_URL": f"http://127.0.0.1:{stub.server_port}/v1"}
        command = [Path(sys.executable).with_name("wakeful"), "--home", home, "serve", "--port", "0"]
        with subprocess.Popen(
            command, env=os.environ | model, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
        ) as service:
            try:
                url = next(word for word in service.stdout.readline().split() if word.startswith("http")).rstrip(",")
                times, failures = asyncio.run(talk(url, keys, options.turns))
            finally:
                service.terminate()
        stub.shutdown()
        lost = sum(not is_whole(mind.for_user(user), options.turns) for user in users)
    cuts = statistics.quantiles(times, n=100)
    print(f"{len(times)} turns of {len(users)} users: {failures} errors, {lost} users with a turn lost or doubled")
    print(f"p50 {cuts[49]:.2f} s, p95 {cuts[94]:.2f} s")


if __name__ == "__main__":
    main()
