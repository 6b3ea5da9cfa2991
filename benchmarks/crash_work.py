"""The kinds of work that `crashes.py` kills.

One process does `prepare` and `do` for a new name, and is killed. The next opens the home and does `recover` for that
name. What must outlast a kill is written to log files beside the home.
"""

import json
import re
import shutil
import sys
import time
from collections import Counter
from datetime import timedelta
from pathlib import Path
from zipfile import ZipFile

from langchain_core.embeddings import DeterministicFakeEmbedding
from langchain_core.messages import AIMessage, ToolMessage

from wakeful import Mind
from wakeful.testing import FakeClock, ScriptedModel, call

TESTS = Path(__file__).parents[1] / "tests"
sys.path.insert(0, str(TESTS))

from released.program import Program, holdings  # noqa: E402

LOST, TWICE, BYTES, OTHER = FAULTS = "acknowledged work lost", "effects run twice", "erased bytes left", "other faults"
ASKED = re.compile(r"^(?:hello|Please do job (\w+))$", re.MULTILINE)


class Logs:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def add(self, name: str, line: str) -> None:
        with (self.folder / name).open("a") as file:
            file.write(line + "\n")

    def read(self, name: str) -> list[str]:
        return (self.folder / name).read_text().splitlines() if (self.folder / name).exists() else []

    def expect(self, holds: object, fault: str, what: str) -> None:
        if not holds:
            self.add(fault, what)


class Work:
    """A mind whose model answers "Please do job N" with three effects, the second behind an approval."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.logs, self.clock = folder, Logs(folder), FakeClock()
        self.clock.advance(minutes=2 * len(self.logs.read("begun")))
        self.mind = Mind(
            folder / "home",
            user=folder.name,  # on Postgres the homes share one store
            model=ScriptedModel(self.answer),
            embedder=DeterministicFakeEmbedding(size=16),
            tools=[self.effect, self.send],
            clock=self.clock,
            acting={"approval": ["send"], "actions_per_hour": 10**6},
            sleep={"enabled": False},
            thoughts={"enabled": False},
            daily_tokens=10**12,
        )

    def effect(self, token: str) -> str:
        """Do something that must not happen twice."""
        time.sleep(0.005)
        self.logs.add("effects", token)
        time.sleep(0.005)
        return f"Did {token}"

    def send(self, token: str) -> str:
        """The same, with approval."""
        return self.effect(token)

    def answer(self, prompt):
        calls = [made["id"] for message in prompt if isinstance(message, AIMessage) for made in message.tool_calls]
        results = [message.tool_call_id for message in prompt if isinstance(message, ToolMessage)]
        self.logs.expect(calls == results, OTHER, "a call in the prompt has no result")
        start = max(at for at, message in enumerate(prompt) if message.type == "human" and ASKED.search(message.text))
        if not (job := ASKED.findall(prompt[start].text)[-1]):
            return "Hello."
        return self.plan(job, sum(message.type == "tool" for message in prompt[start:]))

    def plan(self, job: str, results: int):
        """Like any model, it plans afresh whatever the prompt does not show."""
        plan = {0: [call("effect", token=f"{job}a"), call("send", token=f"{job}b")], 2: call("effect", token=f"{job}c")}
        return plan.get(results, f"Finished {job}")

    def approve_all(self) -> None:
        while waiting := self.mind.approvals.list():
            self.logs.add("approved", waiting[0].id)
            self.mind.approve(waiting[0].id)

    def was_acknowledged(self, name: str) -> bool:
        return name in self.logs.read("acknowledged")

    def prepare(self, name: str) -> None:
        pass

    def do(self, name: str) -> None:
        raise NotImplementedError

    def recover(self, name: str) -> None:
        raise NotImplementedError

    def check(self) -> None:
        """After the last recovery."""
        journal = {action.arguments["token"]: action.status for action in self.mind.actions.list(10**6)}
        for token, count in Counter(self.logs.read("effects")).items():
            self.logs.expect(count == 1, TWICE, token)
            self.logs.expect(journal.get(token.split()[0]) in ("ok", "unknown"), OTHER, f"{token} is in no journal")
        for action in self.mind.actions.unknown():
            self.logs.add("unknown outcomes", action.id)
        for problem in self.mind.db.check():
            self.logs.add(OTHER, problem.detail)


class Turns(Work):
    """After a kill, the turn is either asked again or left for another message."""

    def do(self, name: str) -> None:
        reply = self.mind.ask(f"Please do job {name}", episode=name)
        while reply.approval:
            reply = self.mind.approve(reply.approval.id)
        self.logs.expect(reply.text == f"Finished {name}", OTHER, f"{name} was answered with {reply.text!r}")

    def recover(self, name: str) -> None:
        if int(name) % 2 and not self.was_acknowledged(name):
            self.do(name)
            self.logs.add("acknowledged", name)
        else:
            self.logs.expect(self.mind.ask("hello").text == "Hello.", OTHER, f"the thread is unusable after {name}")

    def check(self) -> None:
        stored = {record.text for record in self.mind.memory.history(limit=10**6)}
        for name in self.logs.read("acknowledged"):
            self.logs.expect({f"Please do job {name}", f"Finished {name}"} <= stored, LOST, f"turn {name}")
        super().check()


class Regenerations(Work):
    """Each answers the same message again. Its effect may run once for each approval, so it is logged with the last."""

    def effect(self, token: str) -> str:
        """Do something that must not happen twice."""
        return super().effect(" ".join([token, *self.logs.read("approved")[-1:]]))

    def plan(self, job: str, results: int):
        return f"Take {len(self.logs.read('begun'))}" if results else call("effect", token=job)

    def prepare(self, name: str) -> None:
        self.mind.ask("Please do job 0", episode="first")

    def do(self, name: str) -> None:
        self.mind.regenerate("first")
        self.approve_all()

    def recover(self, name: str) -> None:
        self.expect_one_reply(f"Take {len(self.logs.read('begun'))}" if self.was_acknowledged(name) else "Take")
        for _ in range(2):  # a heartbeat takes up what was cut short, before its approval or after
            self.mind.tick()
            self.approve_all()
        self.expect_one_reply("Take")

    def expect_one_reply(self, start: str) -> None:
        said = [record.text for record in self.mind.memory.history(limit=10**6) if record.source == "conversation"]
        self.logs.expect(len(said) == 2 and said[1].startswith(start), LOST, f"not one reply with {start!r}: {said}")


class Jobs(Work):
    def prepare(self, name: str) -> None:
        self.mind.timers.add(f"Please do job {name}", self.clock() + timedelta(minutes=2), run=True)
        self.clock.advance(minutes=2)

    def do(self, name: str) -> None:
        self.mind.tick()
        self.approve_all()

    def recover(self, name: str) -> None:
        if not self.was_acknowledged(name):
            self.do(name)

    def check(self) -> None:
        told = Counter(notice.text for notice in self.mind.notices)
        for name in self.logs.read("begun"):
            self.logs.expect(told[f"Finished {name}"], LOST, f"job {name}")
            self.logs.expect(told[f"Finished {name}"] < 2, TWICE, f"the notice of job {name}")
        self.logs.expect(not self.mind.timers.list(), OTHER, "a job is left")
        super().check()


class Erasures(Work):
    """The secret is in records, a fact, a turn and its trace. After the next opening all of them are there, or none."""

    RECORDS = 20

    def plan(self, job: str, results: int):
        return f"Finished {job}"

    def prepare(self, name: str) -> None:
        secret = _secret(name)
        texts = {"kept": "Crate {} is packed", "secret": f"Locker {{}} opens with {secret}"}
        self.mind.memory.ingest(
            {"id": id_, "text": text.format(id_)} for kind, text in texts.items() for id_ in self.ids(kind, name)
        )
        self.mind.facts.set("locker", "code", secret)
        self.mind.ask(f"Please do job {secret}")

    def ids(self, kind: str, name: str) -> list[str]:
        return [f"{kind}-{name}-{number}" for number in range(self.RECORDS)]

    def do(self, name: str) -> None:
        self.mind.memory.erase(text=_secret(name))

    def recover(self, name: str) -> None:
        mind, secret = self.mind, _secret(name)
        holding = [
            path.name for path in mind.home.rglob("*") if path.is_file() and secret.encode() in path.read_bytes()
        ]
        left = [
            *mind.memory.get(self.ids("secret", name)),
            *(record for record in mind.memory.history() if secret in record.text),
            *(fact for fact in mind.facts.history() if fact.value == secret),
        ]
        if self.was_acknowledged(name) or len(left) < self.RECORDS + 3:
            self.logs.add("erasures committed", name)
            self.logs.expect(not (left or holding), BYTES, f"{secret} is in {len(left)} rows and in {holding}")

    def check(self) -> None:
        for name in self.logs.read("begun"):
            self.logs.expect(len(self.mind.memory.get(self.ids("kept", name))) == self.RECORDS, LOST, f"crates {name}")
        super().check()


class Imports(Work):
    FILES, ROWS = 2, 130

    def prepare(self, name: str) -> None:
        (self.folder / name).mkdir()
        for file in range(self.FILES):
            rows = (f"Crate {name}x{file}x{row} is packed" for row in range(self.ROWS))
            (self.folder / name / f"{file}.csv").write_text("\n".join(["text", *rows]))

    def do(self, name: str) -> None:
        self.mind.imports.add(self.folder / name)

    def recover(self, name: str) -> None:
        if not self.was_acknowledged(name):
            self.do(name)

    def check(self) -> None:
        stored = Counter[str]()
        for each in self.mind.imports.list():
            stored[Path(each.paths[0]).name] += each.records
            self.logs.expect(each.finished, OTHER, f"import {each.paths} is unfinished")
        for name in self.logs.read("begun"):
            self.logs.expect(stored[name] >= self.FILES * self.ROWS, LOST, f"import {name}")
            self.logs.expect(stored[name] <= self.FILES * self.ROWS, TWICE, f"import {name}")
        super().check()


class Migrations:
    """Each opens a new copy of a home that release 0086772 wrote."""

    DATA = TESTS / "released/data/0086772"

    def __init__(self, folder: Path) -> None:
        self.folder, self.logs = folder, Logs(folder)

    def prepare(self, name: str) -> None:
        with ZipFile(self.DATA / "files.zip") as archive:
            archive.extractall(self.folder / name, ["home/mind.db", "home/checkpoints.db"])

    def do(self, name: str) -> None:
        Program(self.folder / name / "home")

    def recover(self, name: str) -> None:
        program = Program(self.folder / name / "home")
        program.clock.advance(hours=2)
        with program.mind as mind:
            expected = json.loads((self.DATA / "holdings.json").read_text(encoding="utf-8"))
            self.logs.expect(holdings(mind) == expected, LOST, f"the holdings of home {name}")
            self.logs.expect(mind.db.backups(), LOST, f"the backup of home {name}")
            waiting = mind.for_user("second-round")  # its first call ran before the migration
            waiting.approve(waiting.approvals.list()[0].id)
            self.logs.expect(program.effects == ["pay bo"], TWICE, f"home {name} did {program.effects}")
            for problem in mind.db.check():
                self.logs.add(OTHER, problem.detail)
        shutil.rmtree(self.folder / name)

    def check(self) -> None:
        """Each home was checked as it was recovered."""


def _secret(name: str) -> str:
    return f"heron{name}zq"
