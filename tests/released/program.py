"""A user's program, in public names only. A release runs it to leave work unfinished, and the tests finish that work.

To write a release's data, run this file under that release, with `tests/released/data/RELEASE` as its argument.
Each unfinished turn belongs to a user of its own, so that one home holds them all.
"""

import json
import multiprocessing
import os
import sqlite3
import sys
import tempfile
from contextlib import chdir, closing, suppress
from datetime import UTC, datetime
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from fastapi.testclient import TestClient
from langchain.agents import create_agent
from langchain_core.tools import StructuredTool
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.graph import START, MessagesState, StateGraph

from wakeful import LengthCheck, Mind, MindMiddleware, ModelError, create_app, create_graph
from wakeful.testing import FakeClock, ScriptedModel, call

DOWN = RuntimeError("The model is down.")


class Program:
    def __init__(self, home, **settings):
        self.model = ScriptedModel()
        self.clock = FakeClock(datetime(2026, 4, 14, 9, tzinfo=UTC))
        self.effects = []
        self.dies_sending_to = None
        self.tools = [
            StructuredTool.from_function(self.send),
            StructuredTool.from_function(self.pay, metadata={"approval": True}),
            StructuredTool.from_function(self.read_mail, metadata={"untrusted": True, "read_only": True}),
        ]
        settings |= {"embedder": "none", "timezone": "Europe/Lisbon", "heartbeat": {"idle_minutes": 10_000}}
        self.mind = Mind(home, model=self.model, clock=self.clock, tools=self.tools, **settings)

    def send(self, to: str) -> str:
        """Send the invoice."""
        if to == self.dies_sending_to:
            os._exit(9)
        self.effects.append(f"send {to}")
        return f"Sent to {to}."

    def pay(self, to: str) -> str:
        """Pay a bill."""
        self.effects.append(f"pay {to}")
        return f"Paid {to}."

    def read_mail(self) -> str:
        """Read the newest mail."""
        self.effects.append("read_mail")
        return "The roofer's bill is overdue."

    def host(self, kind, user, saver):
        """A graph of the host's own, and the options of a run in it."""
        mind = self.mind.for_user(user)
        if kind == "subgraph":
            graph = (
                StateGraph(MessagesState).add_node("mind", create_graph(mind)).add_edge(START, "mind").compile(saver)
            )
        elif kind == "top-graph":
            graph = create_graph(mind).copy({"checkpointer": saver})
        else:
            graph = create_agent(self.model, self.tools, middleware=[MindMiddleware(mind)], checkpointer=saver)
        return graph, {"configurable": {"thread_id": user}}


def holdings(mind):
    """What a user can read of the ordinary things that a mind keeps, as JSON."""

    def fields(items, names):
        return [item.model_dump(mode="json", include=set(names.split())) for item in items]

    return {
        "history": fields(mind.memory.history(), "id speaker text time trust"),
        "facts": fields(mind.facts.history(), "subject attribute value since until trust sources"),
        "rules": fields(mind.rules.list(), "id text"),
        "timers": fields(mind.timers.list(), "id text due"),
        "goals": fields(mind.goals.list(), "id text status"),
        "skills": fields(mind.skills.list(), "name steps"),
        "imports": fields(mind.imports.list(), "id"),
        "episodes": fields(mind.episodes.list(), "id thread outcome"),
        "trace": fields([mind.trace("hello")], "message reply path outcome"),
        "prompt": mind.trace("hello").prompt,
        "reply": fields([mind.reply("hello")], "text outcome"),
        "recall": [mind.memory.recall(query, k=1)[0].text for query in ("ferry", "钥匙", "sourdough")],
    }


def keep_ordinary_things(program):
    mind = program.mind
    fact = {"subject": "user", "attribute": "cat", "value": "Miso", "quote": "My cat is called Miso"}
    program.model.script(["Hello to Miso.", call("remember", facts=[fact])])
    mind.ask("My cat is called Miso", episode="hello")
    texts = {"ferry": "The ferry leaves at noon", "key": "备用钥匙在花盆下面", "erased": "The safe opens with 4471"}
    mind.memory.ingest([{"id": id_, "text": text, "time": "2026-02-01"} for id_, text in texts.items()])
    mind.memory.erase(ids=["erased"])
    Path("bread.md").write_text("# Bread\n\nThe sourdough proves overnight.\n")
    mind.imports.add("bread.md")
    mind.facts.set("office", "floor", "second", since="2025-05-01")
    mind.facts.set("office", "floor", "fifth", since="2026-02-01")
    mind.rules.add("Never mention Osprey")
    mind.rules.add("Keep it short", LengthCheck(count=30))
    mind.timers.add("Water the fern", at="2026-04-14T18:00")
    mind.timers.add("Put the bins out", cron="0 19 * * *")
    mind.goals.add("Find a plumber")
    mind.skills.add("Make tea", ["Boil", "Pour", "Wait"])


def leave_turns_unfinished(program):
    mind, model = program.mind, program.model
    model.script(call("pay", to="ana"))
    assert mind.for_user("waiting").ask("Pay Ana", episode="turn").approval

    model.script(call("send", to="ana"), call("pay", to="bo"))
    assert mind.for_user("second-round").ask("Invoice Ana, then pay Bo", episode="turn").approval

    model.script(call("read_mail"), call("pay", to="roofer"))
    messages = [{"role": "system", "content": "Answer like a butler."}, {"role": "user", "content": "Pay what is due"}]
    headers = {"Authorization": f"Bearer {mind.for_user('tainted').keys.create().secret}", "X-Wakeful-Thread": "main"}
    answer = TestClient(create_app(mind), "http://localhost").post(
        "/v1/chat/completions", json={"messages": messages}, headers=headers
    )
    assert "Answer in the console" in answer.text, answer.text

    model.script(call("send", to="ana"), DOWN)
    with suppress(ModelError):
        mind.for_user("failed").ask("Invoice Ana", episode="turn")


def die_in_a_call():
    program = Program("home")
    program.dies_sending_to = "bo"
    program.model.script([call("send", to=name) for name in ("ana", "bo", "cy")])
    program.mind.for_user("killed").ask("Invoice all three", episode="turn")


def leave_background_work_unfinished(program):
    model, mind = program.model, program.mind.for_user("goal")
    model.script(["I will.", call("add_goal", goal="Collect the unpaid invoices")])
    mind.ask("Chase what we are owed", episode="adoption")
    model.script(["Ana owes us.", call("note_progress", note="Listed the debtors", next_in_hours=1)])
    mind.tick()
    program.clock.advance(hours=1)
    model.script(call("send", to="ana"), DOWN)
    mind.tick()

    mind = program.mind.for_user("events")
    mind.observe("Order 88 has shipped", source="shop")
    model.script(call("send", to="ana"), DOWN)
    mind.tick()


def leave_hosts_unfinished(program):
    with SqliteSaver.from_conn_string("host.db") as saver:
        for kind in ("subgraph", "top-graph", "agent"):
            graph, config = program.host(kind, f"paused-{kind}", saver)
            program.model.script(call("send", to="ana"), call("pay", to="bo"))
            messages = [("system", "Answer like a butler."), ("user", "Invoice Ana, then pay Bo")]
            assert graph.invoke({"messages": messages}, config)["__interrupt__"]
        for kind in ("subgraph", "top-graph"):
            graph, config = program.host(kind, f"failed-{kind}", saver)
            program.model.script(call("send", to="ana"), DOWN)
            with suppress(ModelError):
                graph.invoke({"messages": [("system", "Answer like a butler."), ("user", "Invoice Ana")]}, config)


def forget_this_machine():
    """Claims name their process and expire by the real clock. Make them look long abandoned on any machine."""
    with closing(sqlite3.connect("home/mind.db", isolation_level=None)) as db:
        db.execute("UPDATE leases SET process = 'elsewhere:1', expires = 0")
        db.execute("UPDATE journal SET process = 'elsewhere:1', deadline = 0")
        db.execute("VACUUM")


def write(folder):
    program = Program("home")
    with program.mind:
        keep_ordinary_things(program)
        leave_turns_unfinished(program)
        leave_hosts_unfinished(program)
        leave_background_work_unfinished(program)
    dying = multiprocessing.get_context("spawn").Process(target=die_in_a_call)
    dying.start()
    dying.join()
    assert dying.exitcode == 9
    forget_this_machine()
    with Program("home").mind as mind:
        (folder / "holdings.json").write_text(json.dumps(holdings(mind), ensure_ascii=False) + "\n", encoding="utf-8")
        mind.db.dump("dump.jsonl", all_users=True)
        mind.db.backup("backup.zip")
    with ZipFile(folder / "files.zip", "w", ZIP_DEFLATED) as archive:
        for name in ("home/mind.db", "home/checkpoints.db", "host.db", "backup.zip", "dump.jsonl"):
            archive.write(name)


if __name__ == "__main__":
    target = Path(sys.argv[1]).resolve()
    target.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        write(target)
