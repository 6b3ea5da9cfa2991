import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from support.processes import output_of, python
from wakeful.memory.stores import leases
from wakeful.memory.stores.leases import thread_lease

pytestmark = pytest.mark.both


def echo(prompt):
    return f"Re: {prompt[-1].text.splitlines()[-1]}"


def assert_each_message_is_followed_by_its_reply(history, turns):
    assert len(history) == 2 * turns
    assert [reply.text for reply in history[1::2]] == [f"Re: {message.text}" for message in history[::2]]


def test_turns_at_once_on_one_thread_all_get_their_reply(mind, model):
    model.script(echo)
    with ThreadPoolExecutor(6) as pool:
        replies = list(pool.map(mind.ask, [f"Message {number}" for number in range(6)]))
    assert [reply.text for reply in replies] == [f"Re: Message {number}" for number in range(6)]
    assert_each_message_is_followed_by_its_reply(mind.memory.history(), 6)


async def test_async_turns_at_once_on_one_thread_all_get_their_reply(mind, model):
    model.script(echo)
    await asyncio.gather(*(mind.aask(f"Message {number}") for number in range(12)))
    assert_each_message_is_followed_by_its_reply(mind.memory.history(), 12)


def test_two_processes_write_to_one_new_home_and_lose_nothing(open_mind):
    code = """
        import sys
        from wakeful import Mind
        from wakeful.testing import ScriptedModel
        name = sys.argv[1]
        with Mind(model=ScriptedModel(lambda prompt: "Re: " + prompt[-1].text.splitlines()[-1])) as mind:
            for turn in range(15):
                mind.ask(f"Turn {turn} of {name}")
                mind.memory.ingest({"text": f"Crate {name}{turn}x{n} is packed"} for n in range(12))
    """
    for process in [python(code, name) for name in ("left", "right")]:
        output_of(process)
    memory = open_mind().memory
    assert_each_message_is_followed_by_its_reply(memory.history(limit=100), 30)
    assert len({hit.id for hit in memory.recall("crate", k=1000) if hit.source == "ingest"}) == 360


async def test_a_cancelled_turn_frees_its_thread(mind, model):
    started, release = threading.Event(), threading.Event()
    model.script(lambda prompt: started.set() or (release.wait(60) and "Late."), "Next.")
    turn = asyncio.create_task(mind.aask("Slow", episode="slow"))
    await asyncio.to_thread(started.wait)
    turn.cancel()
    with pytest.raises(asyncio.CancelledError):
        await turn
    release.set()
    assert (await mind.aask("Hello")).text == "Next."
    assert mind.trace("slow").stop_reason == "superseded"


def test_an_abandoned_stream_frees_its_thread(mind, model):
    model.script("One two three.")
    stream = mind.stream("Count", drafts=True)
    next(stream)
    assert mind.ask("Again").outcome == "answered"
    assert [record.text for record in mind.memory.history()][:2] == ["Count", "One two three."]


def test_a_lease_is_kept_while_work_goes_on_and_runs_out_when_it_stops(open_mind, monkeypatch):
    monkeypatch.setattr(leases, "LIFETIME", 3)
    one, other = (open_mind().runtime.home.leases for _ in range(2))
    held, wanted = thread_lease("ana", "main", "first"), thread_lease("ana", "main", "second")
    assert one.take(held)
    with one.renewing(held):
        threading.Event().wait(3.5)
        assert not other.take(wanted)
    threading.Event().wait(3.5)
    assert other.take(wanted)
    assert not one.take(held)
