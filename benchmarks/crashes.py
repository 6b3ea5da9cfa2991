"""Kills a process with SIGKILL at seeded random moments in turns that have side effects, and checks what is left.

Usage: python benchmarks/crashes.py [KILLS]
"""

import multiprocessing
import os
import random
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from langchain_core.messages import AIMessage, ToolMessage

from wakeful import Mind
from wakeful.testing import ScriptedModel, call

THREADS = 3


def is_the_users(text: str) -> bool:
    return "The user's message:" in text or not text.startswith("Notes for you")


def log(folder: Path, name: str, line: str) -> None:
    with (folder / name).open("a") as file:
        file.write(line + "\n")


def lines(folder: Path, name: str) -> list[str]:
    return (folder / name).read_text().splitlines() if (folder / name).exists() else []


def open_mind(folder: Path) -> Mind:
    def effect(token: str) -> str:
        """Do something that must not happen twice."""
        time.sleep(0.005)
        log(folder, "effects", token)
        time.sleep(0.005)
        return f"Did {token}"

    def send(token: str) -> str:
        """The same, with approval."""
        return effect(token)

    def answer(prompt):
        """Two calls, then a third, then a reply. Like any model, it plans afresh whatever the prompt does not show."""
        calls = [made["id"] for message in prompt if isinstance(message, AIMessage) for made in message.tool_calls]
        if calls != [message.tool_call_id for message in prompt if isinstance(message, ToolMessage)]:
            log(folder, "faults", "a call in the prompt has no result")
        start = max(at for at, m in enumerate(prompt) if m.type == "human" and is_the_users(m.text))
        job = prompt[start].text.split()[-1]
        if job == "hello":
            return "Hello."
        plan = {0: [call("effect", token=f"{job}a"), call("send", token=f"{job}b")], 2: call("effect", token=f"{job}c")}
        return plan.get(sum(message.type == "tool" for message in prompt[start:]), f"Finished {job}")

    acting = {"approval": ["send"], "actions_per_hour": 10**6}
    return Mind(folder / "home", model=ScriptedModel(answer), tools=[effect, send], acting=acting, daily_tokens=10**12)


def do(mind: Mind, job: str) -> str:
    reply = mind.ask(f"Please do job {job}", thread_of(job), episode=job)
    while reply.approval:
        reply = mind.approve(reply.approval.id)
    return reply.text


def thread_of(job: str) -> str:
    return f"thread-{int(job.partition('x')[0]) % THREADS}"


def work(folder: Path, life: int, recovery: str, warm) -> None:
    """Deal with the turn that the last process died in, then take turns until killed."""
    try:
        mind = open_mind(folder)
        for job in lines(folder, "begun")[-1:]:
            text = do(mind, job) if recovery == "finish" else mind.ask("hello", thread_of(job)).text
            if text not in (f"Finished {job}", "Hello."):
                log(folder, "faults", f"the thread of {job} answered {text!r}")
        for turn in range(10**6):
            job = f"{life}x{turn}"
            log(folder, "begun", job)
            do(mind, job)
            log(folder, "acknowledged", job)
            mind.memory.ingest([{"id": f"note-{job}", "text": f"Crate note{job} is packed"}])
            log(folder, "ingested", job)
            warm.set()
    except Exception as error:  # noqa: BLE001 (reported)
        log(folder, "faults", repr(error))
        warm.set()


def run(kills: int, folder: Path, seed: int = 1) -> dict[str, int]:
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["wakeful.app.machinery", "wakeful.app.scheduler", "wakeful.testing"])
    chance = random.Random(seed)
    for life in range(kills):
        warm = context.Event()
        process = context.Process(target=work, args=(folder, life, chance.choice(["finish", "hello"]), warm))
        process.start()
        if not warm.wait(300):
            log(folder, "faults", f"process {life} hung")
        time.sleep(chance.uniform(0, 0.6))
        os.kill(process.pid, 9)
        process.join()

    with open_mind(folder) as mind:
        threads = [f"thread-{number}" for number in range(THREADS)]
        unusable = sum(mind.ask("hello", thread).text != "Hello." for thread in threads)
        stored = {record.text for thread in threads for record in mind.memory.history(thread, 10**6)}
        acknowledged, effects = lines(folder, "acknowledged"), Counter(lines(folder, "effects"))
        lost = sum(not {f"Please do job {job}", f"Finished {job}"} <= stored for job in acknowledged)
        lost += mind.memory.ingest({"id": f"note-{job}", "text": "again"} for job in lines(folder, "ingested")).added
        journal = {action.arguments["token"]: action.status for action in mind.actions.list(10**6)}
        for fault in lines(folder, "faults"):
            print(fault, file=sys.stderr)
        return {
            "kills": kills,
            "turns acknowledged": len(acknowledged),
            "effects": len(effects),
            "unknown outcomes": len(mind.actions.unknown()),
            "acknowledged records lost": lost,
            "effects run twice": sum(count > 1 for count in effects.values()),
            "effects missing from the journal": sum(journal.get(token) not in ("ok", "unknown") for token in effects),
            "faults in a thread": unusable + len(lines(folder, "faults")),
        }


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        results = run(int(sys.argv[1]) if len(sys.argv) > 1 else 200, Path(scratch))
    for name, count in results.items():
        print(f"{name}: {count}")
    sys.exit(any([*results.values()][4:]))
