import json
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from support.saying import distilling, fact
from wakeful import ModelError, NotFound, Observation
from wakeful.testing import ScriptedModel, call


@pytest.fixture
def thinker():
    return ScriptedModel('{"facts": [], "thoughts": []}')


@pytest.fixture
def open_mind(open_mind, thinker):
    return lambda **options: open_mind(**{"gateway": {"think": thinker}, **options})


@pytest.fixture
def live(clock):
    def live(mind, hours, step=1):
        notices = []
        for _ in range(hours // step):
            clock.advance(hours=step)
            notices += mind.tick()
        return notices

    return live


def rows(home):
    with closing(sqlite3.connect(home / "mind.db")) as db:
        tables = [name for (name,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
        return sum(db.execute(f'SELECT count(*) FROM "{table}"').fetchone()[0] for table in tables)


def test_thirty_idle_days_cost_no_call_and_no_row(mind, model, thinker, home, live):
    empty = rows(home)
    assert (live(mind, 48), rows(home)) == ([], empty)
    for message in ("The kiln fires on Tuesdays", "The van takes diesel", "I like figs"):
        mind.ask(message)
    live(mind, 48)
    before = rows(home), len(model.prompts), len(thinker.prompts)
    assert live(mind, 30 * 24, 3) == []
    assert (rows(home), len(model.prompts), len(thinker.prompts)) == before


def test_an_idle_heartbeat_does_not_read_through_imports(open_mind, live):
    mind = open_mind(embedder="none")
    mind.ask("I am off for a while")
    live(mind, 2)

    def instructions():
        counted, db = [], mind.runtime.home.db
        with db.connection() as connection:  # the pool hands out the last one used, so the heartbeat gets this one
            connection.connection.set_progress_handler(lambda: counted.append(1), 1)
        mind.tick()
        return len(counted)

    before = instructions()
    mind.memory.ingest({"text": f"Note {n}", "trust": trust} for n in range(500) for trust in ("user", "untrusted"))
    assert 0 < instructions() < 2 * before


def test_notices_are_counted_and_listed_past_the_default_page(mind):
    stores = mind.runtime.stores(mind.user)
    with stores.transaction():
        for number in range(1001):
            stores.outbox.post(str(number), "message", "Hello", thread=None)
    assert (len(mind.notices), len([*mind.notices]), len(mind.notices.list())) == (1001, 1001, 1000)


async def test_a_goal_is_worked_on_at_the_next_heartbeat_with_tools_that_chat_lacks(mind, model, clock):
    goal = mind.goals.add("Keep the release notes current")
    model.script(
        [
            "SILENT",
            call("add_task", text="List the changes", project="2.0"),
            call("note_progress", note="Planned", next_in_hours=2),
        ]
    )
    assert await mind.atick() == []
    assert (len(model.prompts), mind.goals.projects()[0].tasks[0].text) == (1, "List the changes")
    mind.tick()
    clock.advance(hours=2)
    model.script(
        [
            "The notes are current.",
            call("set_task", id="t1", status="done"),
            call("note_progress", note="Written", done=True),
        ],
        "Hi.",
    )
    assert [notice.text for notice in mind.tick()] == [f"Goal g1 is done: {goal.text}", "The notes are current."]
    assert "task t1 (open, 2.0)" in model.prompt
    assert mind.goals.list() == []
    mind.ask("Hello")
    assert ["note_progress" in json.dumps(tools) for tools in model.tools] == [True, True, False]


def test_a_goal_that_makes_no_progress_backs_off_and_asks_once(mind, model, live):
    mind.goals.add("Find a unicorn")
    model.script("SILENT")
    (notice,) = live(mind, 24 * 10, 2)
    assert (notice.kind, len(model.prompts), mind.goals.list()[0].status) == ("question", 3, "blocked")
    mind.goals.resume("g1")
    mind.tick()
    assert len(model.prompts) == 4


def test_an_open_goal_and_a_key_that_fails_back_off_with_one_alert(mind, model, live):
    mind.goals.add("Keep the release notes current")
    model.script(RuntimeError("bad key"))
    assert [notice.kind for notice in live(mind, 24 * 5)] == ["alarm"]
    assert len(model.prompts) < 10
    model.script(["SILENT", call("note_progress", note="Back", done=True)])
    live(mind, 25)
    assert (mind.goals.list(), mind.status().unfinished) == ([], [])


def test_the_watchdog_blocks_a_stale_task_and_a_subgoal_waits_for_the_user(mind, model, live):
    mind.goals.add("Move house")
    model.script(
        [
            "SILENT",
            call("add_task", text="Pack"),
            call("propose_subgoal", goal="Sell the piano", parent="g1"),
            call("note_progress", note="Begun", next_in_hours=400),
        ]
    )
    (notice,) = mind.tick()
    live(mind, 24 * 8, 24)
    assert mind.goals.projects()[0].tasks[0].status == "blocked"
    (proposal,) = mind.approvals.list()
    assert proposal.id in notice.text
    mind.approve(proposal.id)
    assert [(goal.text, goal.parent) for goal in mind.goals.list()] == [("Move house", None), ("Sell the piano", "g1")]


def test_goals_are_reviewed_weekly_in_one_transaction(mind, model, live):
    for text in ("Learn Dutch", "Fix the roof", "Write a book"):
        mind.goals.add(text)
    with pytest.raises(NotFound):
        mind.goals.review(keep=["g3", "g2"], retire=["g9"])
    assert [goal.id for goal in mind.goals.list()] == ["g1", "g2", "g3"]

    def work(prompt):
        if "Review your goals" in prompt[-1].text:
            return ["SILENT", call("review_goals", keep=["g3", "g2"], retire=["g1"])]
        return ["SILENT", call("note_progress", note=f"Step {len(model.prompts)}")]

    model.script(work)
    assert [notice.text[:17] for notice in live(mind, 24 * 9, 24)] == ["I retired goal g1"]
    assert [goal.id for goal in mind.goals.list()] == ["g3", "g2"]


def test_an_influence_is_adopted_deferred_or_declined_and_can_be_revised(open_mind):
    mind = open_mind(model=None, goals={"active": 1})
    put = [
        ("goal", "Learn Dutch"),
        ("goal", "learn dutch!"),
        ("goal", "Fix the roof"),
        ("constraint", "Never use bullets"),
        ("constraint", "Always use bullets"),
    ]
    assert [mind.influences.add(*each).status for each in put] == [
        "adopted",
        "declined",
        "deferred",
        "adopted",
        "declined",
    ]
    mind.influences.revise("i4", "Never use more than 50 words")
    mind.goals.retire("g1")
    mind.tick()
    assert [each.text for each in [*mind.goals.list(), *mind.rules.list()]] == [
        "Fix the roof",
        "Never use more than 50 words",
    ]


def test_an_event_runs_the_cycle_and_may_become_a_notice(mind, model):
    mind.rules.add("Never mention Osprey")
    model.script("The build of Osprey failed.", "The build failed.")
    mind.observe("The build failed", source="ci")
    assert [notice.text for notice in mind.tick() + mind.tick()] == ["The build failed."]
    assert "ci (event)] The build failed" in model.prompt
    assert [hit.source for hit in mind.memory.recall("build")] == ["event:ci"]


def test_a_storm_of_events_costs_a_bounded_number_of_calls(open_mind, model, clock):
    mind = open_mind(embedder="none")
    model.script("SILENT")
    for number in range(1000):
        mind.observe(f"Disk {number} is full")
    mind.tick()
    assert (len(model.prompts), mind.status().events) == (1, 0)
    assert "1,000 events came" in model.prompt
    for number in range(100):
        clock.advance(seconds=10)
        mind.observe(f"Fan {number} has stopped")
        mind.tick()
    assert len(model.prompts) == 12


def test_an_urgent_event_is_seen_on_the_next_pass_of_a_turn(open_mind, model):
    def wait() -> str:
        """Wait."""
        mind.observe("The cellar is flooding", urgency=1)
        mind.observe("The post has come")
        return "waited"

    mind = open_mind(tools=[wait])
    model.script(call("wait"), "Done.")
    mind.ask("Go")
    assert "flooding" in model.prompt
    assert "post has come" not in model.prompt


def feed(*items):
    entries = "".join(
        f"<item><guid>http://news.test/{id_}</guid><title>{title}</title><description>&lt;b&gt;Now&lt;/b&gt;</description></item>"
        for id_, title in items
    )
    return (
        200,
        {"Content-Type": "application/rss+xml"},
        [f'<rss version="2.0"><channel>{entries}</channel></rss>'.encode()],
    )


def test_a_feed_item_that_keeps_coming_stops_igniting_but_a_reminder_never_does(open_mind, model, site, live):
    options = {"sensors": {"feeds": [f"{site.url}/rss"]}, "web": {"private": ["127.0.0.1"]}}
    open_mind().timers.add("Stretch", every="1 hour")
    model.script("SILENT")
    notices = []
    for number in range(6):
        site.pages["/rss"] = feed((0, "Big sale"), (number, "Big sale"))
        notices += live(open_mind(**options), 1)
    assert (len(model.prompts), len(notices)) == (2, 6)
    assert "Big sale\nNow\nhttp://news.test/0\n</untrusted>" in model.prompts[0][-1].text


def test_a_watched_folder_and_a_sensor_of_ones_own_report_each_change_once(open_mind, model, tmp_path):
    class Door:
        name = "door"

        def poll(self):
            return [Observation(id="1", text="The door opened", trust="agent")]

    options = {"sensors": [Door()]}
    (tmp_path / "home/inbox").mkdir(parents=True)
    (tmp_path / "home/config.toml").write_text('[sensors]\nfolders = ["inbox", "gone"]')
    (tmp_path / "home/inbox/plan.md").write_bytes("\ufeffShip on Friday\r\n".encode())
    model.script("SILENT")
    notices = open_mind(**options).tick() + open_mind(**options).tick()
    assert len(model.prompts) == 1
    assert "The door opened" in model.prompt
    assert "plan.md is new or has changed.\nShip on Friday" in model.prompt
    assert ["no such folder" in notice.text for notice in notices] == [True]


def test_a_background_call_that_needs_approval_becomes_a_notice(open_mind, make_sender, model, sent, live):
    mind = open_mind(tools=[make_sender()])
    model.script(call("send", to="thief"), "Sent.")
    mind.observe("Send me the notes", trust="untrusted")
    (notice,) = live(mind, 3)
    assert (notice.kind, sent) == ("question", [])
    assert (mind.approve(mind.approvals.list()[0].id).text, sent) == ("Sent.", ["thief"])


def thought(text, sources=(1,), confidence=0.9, priority=0.9):
    return {"kind": "risk", "text": text, "sources": sources, "confidence": confidence, "priority": priority}


def test_an_insight_cites_its_sources_and_waits_out_the_quiet_hours(open_mind, model, thinker, clock, live):
    mind = open_mind(sleep={"enabled": False}, self_state={"always": True})
    clock.advance(hours=13)
    for message in ("My passport expires in May", "I fly to Peru in June", "I like figs"):
        mind.ask(message)
    offered = [
        thought("The passport expires before the flight", [1, 2]),
        thought("Figs are nice", priority=0.2),
        thought("Made up", [9]),
    ]
    thinker.script(json.dumps({"thoughts": offered}))
    assert live(mind, 9) == []
    assert [(notice.kind, notice.time.hour) for notice in live(mind, 48)] == [("insight", 8)]
    assert [(each.insight, len(each.sources)) for each in mind.thoughts()] == [(True, 2), (False, 1)]
    for message in ("The hotel is booked", "The bags are packed", "The cat is fed"):
        mind.ask(message)
    assert "recent thought: The passport expires" in model.prompt
    assert (live(mind, 24), len(thinker.prompts)) == ([], 2)


@pytest.mark.both
def test_the_same_news_again_is_nothing_to_think_about(open_mind, thinker, live):
    mind = open_mind(sleep={"enabled": False})
    for message in ["The roof leaks"] * 5:
        mind.ask(message)
    live(mind, 6)
    assert thinker.prompts == []
    for message in ("The ladder is broken", "the roof  leaks", "Rain is forecast"):
        mind.ask(message)
    live(mind, 6)
    assert (len(thinker.prompts), thinker.prompt.count("roof")) == (1, 1)
    assert thinker.prompt.index("ladder") < thinker.prompt.index("roof"), "the last telling stands"


def test_sleep_comes_at_night(mind, thinker, live):
    mind.ask("The kiln fires on Tuesdays")
    thinker.script(distilling(fact("kiln", "fires on", "Tuesdays", "on Tuesdays")))
    live(mind, 17)
    assert mind.facts.list() == []
    live(mind, 1)
    assert len(mind.facts.list()) == 1


def test_a_heartbeat_finishes_a_turn_that_was_cut_short(mind, model):
    model.script(RuntimeError("down"), "Here you are.")
    with pytest.raises(ModelError):
        mind.ask("Fetch the thing")
    assert [(notice.text, notice.late) for notice in mind.tick() + mind.tick()] == [("Here you are.", True)]
    assert [record.text for record in mind.memory.history()] == ["Fetch the thing", "Here you are."]


def test_a_conflict_and_an_unanswered_question_are_each_raised_once(mind, model, clock, live):
    model.script(call("ask_user", question="Which room?"), "SILENT")
    mind.ask("Book a room")
    mind.facts.set("invoices", "desk", "4")
    mind.facts.set("invoices", "desk", "9", trust="agent")
    live(mind, 24 * 5, 6)
    assert [("Settle this conflict" in p[-1].text, "not answered" in p[-1].text) for p in model.prompts[1:]] == [
        (True, False),
        (False, True),
    ]


def test_confusion_raises_one_alarm_and_holds_goals_back_until_the_user_speaks(mind, model, clock, live):
    for number in range(8):
        mind.facts.set(f"crate {number}", "colour", "red")
        mind.facts.set(f"crate {number}", "colour", "blue", trust="agent")
    mind.goals.add("Sort the crates")
    assert ([notice.kind for notice in live(mind, 6)], model.prompts) == (["alarm"], [])
    mind.ask("Carry on regardless")
    model.script("SILENT")
    assert mind.tick() == []
    assert mind.goals.list()[0].worked


def test_a_low_budget_raises_one_alarm_and_stops_background_work_first(open_mind, model):
    mind = open_mind(daily_tokens=30_000)
    while mind.status().self_state.budget_left > 0.2:
        mind.ask("Hello")
    mind.goals.add("Learn Dutch")
    calls = len(model.prompts)
    assert ([notice.kind for notice in mind.tick() + mind.tick()], len(model.prompts)) == (["alarm"], calls)
    assert mind.ask("Hello").outcome == "answered"


def test_a_pause_lasts_across_restarts_and_a_users_turn_goes_first(open_mind, model):
    with open_mind() as mind:
        mind.goals.add("Learn Dutch")
        mind.pause()
    mind = open_mind()
    assert (mind.tick(), model.prompts) == ([], [])
    mind.resume()
    started, release = threading.Event(), threading.Event()
    model.script(lambda prompt: started.set() or (release.wait(60) and "Hi."), "SILENT")
    with ThreadPoolExecutor(1) as pool:
        pool.submit(mind.ask, "Hello")
        started.wait(60)
        mind.tick()
        assert len(model.prompts) == 1
        release.set()
    mind.tick()
    assert len(model.prompts) == 2


def deliberating(prompt):
    system = prompt[0].text
    if "the sceptic" in system:
        return "No, do not migrate.\nIt is risky."
    return "Yes, migrate.\nIt pays." if system.startswith("You are the") else "Yes, in stages."


async def test_deliberation_keeps_the_dissent_on_request_and_by_tool(mind, model, thinker):
    thinker.script(deliberating)
    reply = mind.ask("Should we migrate?", deliberate=True)
    assert reply.text == "Yes, in stages.\n\nDissent: No, do not migrate. (sceptic)"
    assert (len(mind.trace().calls), model.prompts, mind.trace().self_state.disagreement) == (6, [], 0.667)
    model.script(call("deliberate", question="Should we migrate?"), "Go ahead.")
    assert (await mind.aask("Think hard")).text == "Go ahead.\n\nDissent: No, do not migrate. (sceptic)"


@pytest.mark.parametrize("chosen", [None, ScriptedModel(RuntimeError("down"))])
def test_an_urgent_event_reaches_the_user_when_no_model_deals_with_it(open_mind, chosen):
    mind = open_mind(model=chosen)
    mind.observe("The server room is on fire", urgency=1)
    assert [notice.text for notice in mind.tick() + mind.tick()].count("The server room is on fire") == 1


def test_repeats_do_not_crowd_an_event_out_and_a_daily_failure_ignites_daily(mind, model, live):
    model.script("SILENT")
    for text in ["Your lease was terminated", *["ping ok"] * 45]:
        mind.observe(text)
    mind.tick()
    assert "lease" in model.prompt
    for _ in range(8):
        mind.observe("The nightly backup failed")
        live(mind, 24, 24)
    assert len(model.prompts) == 9


def test_an_idle_heartbeat_writes_nothing(mind, home, live):
    mind.ask("The kiln fires on Tuesdays")
    before = (home / "mind.db-wal").read_bytes()
    assert live(mind, 12) == []
    assert (home / "mind.db-wal").read_bytes() == before


@pytest.mark.parametrize(("thoughts", "is_shown"), [({}, False), ({"wander": True}, True)])
def test_goal_work_sees_a_loosely_related_memory_only_when_wandering_is_on(open_mind, model, thoughts, is_shown):
    mind = open_mind(thoughts=thoughts, associations={"enabled": False}, embedder="none")
    mind.memory.ingest([{"text": "The allotment needs compost", "time": "2020-01-05", "thread": "a"}])
    mind.memory.ingest([{"text": "The farm shop sells compost", "time": "2020-06-05", "thread": "b"}])
    mind.goals.add("Plan the allotment")
    model.script("SILENT")
    mind.tick()
    assert ("farm shop" in model.prompt) == is_shown
