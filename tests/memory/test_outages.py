"""Servers that are really stopped, frozen and started again."""

import os
import signal
import threading
import time
from contextlib import contextmanager

import pytest
from langchain_core.embeddings import DeterministicFakeEmbedding

from support.indexes import crates, edition, held, nearest
from support.processes import wait_for
from support.saying import last_result
from support.servers import running, sql
from wakeful import StoreError
from wakeful.app.health import examine
from wakeful.app.scheduler import run_scheduler
from wakeful.memory.db import postgres
from wakeful.memory.recall import chroma_server, shared_index
from wakeful.testing import call
from wakeful.tools.threads import start


@contextmanager
def frozen(pid):
    os.kill(pid, signal.SIGSTOP)
    try:
        yield
    finally:
        os.kill(pid, signal.SIGCONT)


def test_while_postgres_is_down_there_are_clear_errors_and_afterwards_all_goes_on(open_mind, model, clock, monkeypatch):
    with running("postgres") as servers:
        options = {**servers.settings, "embedder": "none", "heartbeat": {"seconds": 0.05, "enabled": False}}
        with open_mind(**options) as mind:
            mind.ask("The kiln fires on Tuesdays")
            servers.stop("postgres")
            servers.start("postgres")
            assert mind.memory.recall("kiln"), "a restart between two calls costs no error"

            mind.timers.add("Call Bo", at="in 1 hour")
            stop, notices, errors = threading.Event(), [], []
            daemon = start(lambda: run_scheduler(mind, stop, lambda _, n: notices.append(n.text), errors.append))
            model.script(lambda _: servers.stop("postgres") or "Lost.", "Here.")
            for attempt in (lambda: mind.ask("Still there?", episode="cut"), mind.tick, lambda: open_mind(**options)):
                with pytest.raises(StoreError, match="Cannot use the Postgres store") as raised:
                    attempt()
                assert (servers.folder / "postgres.password").read_text().strip() not in str(raised.value)
            wait_for(lambda: errors)
            clock.advance(hours=2)

            servers.start("postgres")
            started = time.monotonic()
            assert mind.ask("Still there?", episode="cut").text == "Here."
            assert time.monotonic() - started < 20, "it waited for the lease of the turn that was cut"
            wait_for(lambda: notices)
            stop.set()
            daemon.result(60)
            assert (notices, {type(error) for error in errors}) == (["Call Bo"], {StoreError})

        monkeypatch.setattr(postgres, "ANSWER_SECONDS", 1)
        with open_mind(**options, database_connections=1) as mind:
            newest = "SELECT pid FROM pg_stat_activity WHERE application_name = 'wakeful' ORDER BY backend_start DESC"
            pid = sql(options["database_url"], newest)[0][0]
            with frozen(pid), pytest.raises(StoreError, match="no answer"):
                mind.memory.recall("kiln")
            monkeypatch.setattr(postgres, "ANSWER_SECONDS", 60)
            assert mind.memory.recall("kiln")


def test_while_chroma_is_down_recall_is_whole_and_afterwards_it_catches_up(open_mind, model, monkeypatch, caplog):
    with running("chroma") as servers:
        url, options = servers.settings["chroma_url"], {"embedder": DeterministicFakeEmbedding(size=16)}
        mind = open_mind(chroma_url=url, **options)
        mind.memory.ingest(crates(0, 300))
        erased = edition(mind)
        assert (nearest(mind, 7), held(url, erased)) == ("7", 300)

        with monkeypatch.context() as patch, frozen(int((servers.folder / "chroma.pid").read_text())):
            patch.setattr(chroma_server, "SECONDS", 0.5)
            assert [nearest(mind, number) for number in (7, 299)] == ["7", "299"]

        servers.stop("chroma")
        assert caplog.text.count("Chroma server cannot be used") == 1
        monkeypatch.setattr(shared_index, "REST", 0)
        mind = open_mind(chroma_url=url, **options)
        assert "not answering" in str(mind.memory.erase(ids=["7"]))
        mind.memory.ingest(crates(300, 310))
        assert [nearest(mind, number) for number in (8, 309)] == ["8", "309"]
        assert [found.status for found in examine(mind, call=False) if found.part == "index"] == ["warning"]

        servers.start("chroma")
        assert nearest(mind, 309) == "309"
        assert (held(url, erased), held(url, edition(mind))) == (None, 309)
        assert "not answering" not in str(mind.memory.erase(ids=["7"]))

        model.script(lambda _: servers.stop("chroma") or call("search_memory", query="Crate 42"), "Found it.")
        assert mind.ask("Where is the crate?").text == "Found it."
        assert "Crate 42" in last_result(model).text
        assert mind.db.check() == []


def test_a_turn_that_postgres_leaves_in_a_tool_call_is_finished_later_with_one_effect(open_mind, model, sent):
    with running("postgres") as servers:

        def send(to: str) -> str:
            """Send a message."""
            sent.append(to)
            servers.stop("postgres")
            return "sent"

        with open_mind(**servers.settings, embedder="none", tools=[send], acting={"approval": ["send"]}) as mind:
            model.script(call("send", to="bo"), "It may have gone.")
            approval = mind.ask("Write to Bo", episode="cut").approval
            with pytest.raises(StoreError, match="Cannot use the Postgres store"):
                mind.approve(approval.id)
            servers.start("postgres")
            assert mind.ask("Write to Bo", episode="cut").text == "It may have gone."
            assert "unknown" in last_result(model).text
            assert sent == ["bo"]
            assert mind.db.check() == []
