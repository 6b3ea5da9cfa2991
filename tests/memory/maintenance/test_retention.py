import pytest

from support.lives import sql
from wakeful import NotFound
from wakeful.testing import call

pytestmark = pytest.mark.both


def test_old_traces_go_and_what_was_said_stays(mind, clock):
    old = mind.ask("The kiln fires on Tuesdays")
    mind.for_user("bo").ask("The van takes diesel")
    clock.advance(days=60)
    young = mind.trace(mind.ask("And on Fridays").episode)
    clock.advance(days=31)
    pruned = mind.db.prune()
    assert (pruned.traces, pruned.blocks) == (2, 2)  # the blocks are Bo's, who has no trace left
    with pytest.raises(NotFound, match=f"{old.episode} was pruned"):
        mind.trace(old.episode)
    with pytest.raises(NotFound, match="last trace was pruned"):
        mind.for_user("bo").trace()
    with pytest.raises(NotFound, match="There is no trace of"):
        mind.trace("never")
    assert (mind.trace(), mind.ask("The kiln fires on Tuesdays", episode=old.episode)) == (young, old)
    assert (len(mind.memory.history()), mind.db.prune().traces, mind.db.check()) == (4, 0, [])


def test_a_turn_that_waits_keeps_its_trace_and_zero_days_keeps_all(mind, open_mind, model, clock):
    model.script(call("send", to="bo"), "Noted.")
    waiting = mind.ask("Greet Bo", thread="errand")
    mind.ask("Hello")
    clock.advance(days=1000)
    assert open_mind(db={"trace_days": 0}).db.prune().traces == 0
    assert (mind.db.prune().traces, mind.trace().episode) == (1, waiting.episode)


def test_the_nightly_sleep_prunes_unasked(open_mind, clock):
    mind = open_mind(model=None, db={"trace_days": 2})
    mind.ask("Hello")
    clock.advance(days=3)
    mind.tick()
    assert sql(mind.home, "SELECT trace FROM episodes") == [(None,)]


def test_an_unanswered_question_whose_trace_was_pruned_does_not_stop_the_heartbeat(open_mind, model, clock):
    mind = open_mind(sleep={"enabled": False}, thoughts={"enabled": False})
    model.script(call("ask_user", question="Which Bo?"), "SILENT")
    assert mind.ask("Greet Bo").outcome == "asked"
    clock.advance(days=91)
    assert (mind.db.prune().traces, mind.tick()) == (1, [])
