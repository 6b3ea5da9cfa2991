"""Two replicas of Aegra on `deploy/stack`: shared memory, racing turns, timers, and a replica killed in mid-turn.

Usage: PYTHON=python3.12 python benchmarks/replicas.py FOLDER

The model is a local stub. It tells the replicas apart by the process at the other end of its connection.
"""

import asyncio
import json
import os
import secrets
import signal
import socket
import subprocess
import sys
import threading
import time
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import httpx
import psutil
from langgraph.pregel.remote import RemoteGraph
from langgraph_sdk import get_client

from wakeful import Mind

STACK = Path(__file__).parents[1] / "deploy/stack"
USERS = 20


class Stub(ThreadingHTTPServer):
    request_queue_size = 256

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.replicas: list[psutil.Process] = []
        self.calls: dict[str, tuple[int, str]] = {}
        """By message, the process that last asked about it, and its prompt."""
        self.killed: int | None = None


class Handler(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        stub, prompt = self.server, json.loads(self.rfile.read(int(self.headers["Content-Length"])))["messages"]
        said = next(each["content"] for each in reversed(prompt) if each["role"] == "user").rpartition("\n")[2]
        port = self.client_address[1]
        pid = next(
            r.pid for r in stub.replicas if r.pid != stub.killed and port in (c.laddr.port for c in r.net_connections())
        )
        stub.calls[said] = pid, "\n".join(each["content"] for each in prompt if each["role"] == "user")
        message = {"role": "assistant", "content": "All right."}
        if prompt[-1]["role"] == "tool" and not stub.killed:
            stub.killed = pid
            os.kill(pid, signal.SIGKILL)
            return
        if said == "Write the note" and prompt[-1]["role"] == "user":
            arguments = json.dumps({"name": "once", "text": "effect\n", "append": True})
            call = {"id": "c1", "type": "function", "function": {"name": "write_note", "arguments": arguments}}
            message = {"role": "assistant", "content": "", "tool_calls": [call]}
        time.sleep(0.3)
        choice = {"index": 0, "finish_reason": "stop", "message": message}
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps({"id": "1", "created": 1, "model": "stub", "choices": [choice]}).encode())

    def log_message(self, *_: object) -> None:
        pass


class User:
    def __init__(self, mind: Mind, urls: list[str]) -> None:
        self.mind, key = mind, mind.keys.create().secret
        self.clients = [get_client(url=url, api_key=key) for url in urls]
        self.secret = f"crate-{secrets.token_hex(4)}"

    async def say(self, text: str, replica: int, thread: str | None = None, **options: object) -> None:
        thread = thread or await self.thread()
        graph = RemoteGraph("wakeful", client=self.clients[replica])
        await graph.ainvoke({"messages": [("user", text)]}, {"configurable": {"thread_id": thread}}, **options)

    async def thread(self) -> str:
        return (await self.clients[0].threads.create())["thread_id"]


async def recalls_on_the_other(user: User, others: list[User], stub: Stub) -> bool:
    """Any replica may take a run from the queue, so it asks until the one that was not told has answered."""
    told = f"The key to my shed is in {user.secret}"
    await user.say(told, 0)
    for number in range(40):
        asked = f"Where is the key to my shed? ({user.mind.user}, {number})"
        await user.say(asked, 1, context={"user": others[0].mind.user})
        pid, prompt = stub.calls[asked]
        if pid != stub.calls[told][0]:
            return user.secret in prompt and not any(other.secret in prompt for other in others)
    return False


async def keeps_both(user: User) -> bool:
    thread = await user.thread()
    await asyncio.gather(user.say("First of two", 0, thread), user.say("Second of two", 1, thread))
    said = [record.text for record in user.mind.memory.history(thread)]
    return sorted(said[::2]) == ["First of two", "Second of two"] and said[1::2] == ["All right."] * 2


async def timers_fire_once(users: list[User]) -> int:
    for user in users:
        user.mind.timers.add("Water the figs", at=datetime.now(UTC) + timedelta(seconds=3))
    await asyncio.sleep(20)
    return sum([notice.text for notice in user.mind.notices.list()] == ["Water the figs"] for user in users)


async def survives_a_kill(user: User, stub: Stub, folder: Path) -> str:
    thread, started = await user.thread(), time.monotonic()
    run = await user.clients[0].runs.create(thread, "wakeful", input={"messages": [("user", "Write the note")]})
    status = "pending"
    while status in ("pending", "running") and time.monotonic() - started < 300:
        await asyncio.sleep(1)
        if stub.killed:
            survivor = next(at for at, replica in enumerate(stub.replicas) if replica.pid != stub.killed)
            status = (await user.clients[survivor].runs.get(thread, run["run_id"]))["status"]
    notes = folder.glob(f"replica-*/notes/{user.mind.user}/once.md")
    effects = sum(note.read_text().count("effect") for note in notes)
    said = [record.text for record in user.mind.memory.history(thread)]
    return f"run {status} after {time.monotonic() - started:.0f} s, effects {effects}, stored {said}"


async def show(mind: Mind, urls: list[str], stub: Stub, folder: Path) -> None:
    run = secrets.token_hex(3)
    users = [User(mind.for_user(f"user_{run}_{number}"), urls) for number in range(USERS)]
    refused = [httpx.post(f"{url}/threads", json={}).status_code for url in urls]
    print(f"without a key: {refused}; the console: {[httpx.get(f'{url}/ui/sign-in').status_code for url in urls]}")
    found = await asyncio.gather(*(recalls_on_the_other(u, [o for o in users if o is not u], stub) for u in users))
    print(f"told to one replica, and recalled on the other with nothing of another user's: {sum(found)} of {USERS}")
    print(
        f"two turns at once on one thread, both kept: {sum(await asyncio.gather(*map(keeps_both, users)))} of {USERS}"
    )
    print(f"timers that fired once: {await timers_fire_once(users)} of {USERS}")
    print(f"kill -9 between a tool call and the reply: {await survives_a_kill(users[0], stub, folder)}")


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def main(folder: Path) -> None:
    ports = [free_port(), free_port()]
    with Stub() as stub:
        threading.Thread(target=stub.serve_forever, daemon=True).start()
        model = {"WAKEFUL_MODEL": "stub", "WAKEFUL_BASE_URL": f"http://127.0.0.1:{stub.server_port}/v1"}
        environment = os.environ | model | {"PORTS": " ".join(map(str, ports))}
        try:
            exported = subprocess.check_output([STACK, "start", folder], env=environment, text=True)
            addresses = dict(line.removeprefix("export ").split("=", 1) for line in exported.splitlines())
            stub.replicas = [psutil.Process(int((folder / f"replica-{port}.pid").read_text())) for port in ports]
            with Mind(folder / "operator", database_url=addresses["WAKEFUL_DATABASE_URL"]) as mind:
                asyncio.run(show(mind, [f"http://127.0.0.1:{port}" for port in ports], stub, folder))
        finally:
            subprocess.run([STACK, "stop", folder], check=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]).absolute())
