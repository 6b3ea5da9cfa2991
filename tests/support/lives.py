"""A mind that has used every table, and all that can be seen of one."""

import json
import sqlite3
from contextlib import closing

from langchain_core.messages import SystemMessage

from support import servers
from support.calendars import event, ics
from support.pictures import picture
from support.saying import distilling, fact
from wakeful import Observation
from wakeful.app.turns import Turn, message_arrival
from wakeful.memory.importers.ics import read_ics
from wakeful.memory.stores.replay import LANES
from wakeful.testing import call

QUESTIONS = ["When is the kiln on?", "Who does the accounts at Acme?", "our bookkeeper", "Where is stand-up?"]
DENTIST = event("Dentist", "DTSTART:20260311T080000Z")


def live(mind, model, clock):
    """`mind` has the model, the clock, and a tool `send` that needs approval."""
    stores = mind.runtime.stores(mind.user)
    mind.memory.ingest(
        [
            {"id": "m1", "text": "Priya does the accounts at Acme", "speaker": "Bo", "trust": "user", "thread": "t"},
            {"id": "m2", "text": "Omar drives for Acme. Grüße, 你好\u2028and\r\nmore", "time": "2025-03-01"},
            {"id": "m3", "text": f"The secret of {mind.user} is heron-{mind.user}"},
        ]
    )
    mind.entities.join("Omar", "Bo")
    mind.facts.set("stand-up", "room", "A", since="2025-06-01")
    mind.facts.set("stand-up", "room", "B")
    mind.skills.add("Fire the kiln", ["Load it", "Light it"], when="pots are dry")
    mind.rules.add("Never use more than 25 words")
    mind.timers.add("Call Bo", at="tomorrow 9am")
    mind.timers.add("Water the ferns", cron="30 2 * * *")
    mind.tasks.add("Wedge the clay", "2030-01-05")
    mind.influences.add("goal", "Move house")
    model.script(
        ["SILENT", call("add_task", text="Pack"), call("note_progress", note="Begun", next_in_hours=900)], "SILENT"
    )
    mind.tick()
    model.script("Priya does the accounts at Acme.")
    mind.ask("Who is our bookkeeper at Acme?")
    model.script("A glaze sample.")
    mind.ask("What is this?", "photos", attachments=[picture("sample.png")])
    model.script("Noted.")
    mind.ask("The kiln fires on Tuesdays")
    model.script(distilling(fact("kiln", "fires on", "Tuesdays", "The kiln fires on Tuesdays")))
    mind.sleep()
    clock.advance(days=1, hours=1)
    stores.timers.fire()
    model.script(call("send", to="bo", text="Hi"), "Done.")
    Turn(mind.runtime, mind.user, message_arrival("Greet Bo", "errand", None, before=[SystemMessage("Be kind.")])).ask()
    mind.observe("The build failed", source="ci")
    # These would each take a long story to bring about.
    job = mind.timers.add("Plan the week", "in 300 days", run=True)
    stores.jobs.owe(job, job.due)
    stores.events.add("door", [Observation(id="ring", text="A parcel was left at the door")])
    stores.appointments.replace("Work", read_ics(ics(DENTIST), clock(), stores.scope.zone).appointments)
    stores.thoughts.add("risk", "The kiln may clash with the move", 0.9, ["m1"], to_tell=False)
    stores.conflicts.open("fact:kiln", "kiln", "Two days were named", ["m1"])
    stores.exchanges.note(mind.trace().episode, ["digest"])
    said = stores.records.conversation("main", limit=100)
    stores.replay.summarise("main", "We spoke of Acme.", dict(list(said.items())[:2]))
    stores.state.set_history_start("main", list(said)[2])
    stores.state.set_bookmark("thought-through", min(said))
    sql(mind.home, "INSERT INTO tombstones VALUES (?, 'abc')", mind.user)
    sql(
        mind.home,
        "INSERT INTO imports VALUES (?, 'i1', ?, '2026-01-05 09:00:00.000000', true)",
        mind.user,
        json.dumps(["a.md"]),
    )
    return mind


def sight(mind):
    """The ids of facts are numbered across the whole store, so they are left out."""
    stores = mind.runtime.stores(mind.user)
    episodes = [id_ for (id_,) in sql(mind.home, 'SELECT id FROM episodes WHERE "user" = ? ORDER BY seq', mind.user)]
    return {
        "facts": [fact.model_dump(exclude={"id", "replaces"}) for fact in mind.facts.history()],
        "pictures": stores.attachments.pictures([f"{id_}:message:file:1" for id_ in episodes]),
        "calendar": stores.appointments.occurrences(["Work"], lambda _: True),
        "hits": [mind.memory.recall(question) for question in QUESTIONS],
        "traces": [mind.trace(episode) for episode in episodes],
        "lists": [
            each.list() for each in (mind.rules, mind.timers, mind.tasks, mind.goals, mind.skills, mind.influences)
        ],
        "waiting": [mind.approvals.list(), mind.notices.list(), mind.status(), stores.events.waiting(10)],
        "past": [mind.memory.history(), mind.thoughts(), mind.goals.projects(), mind.entities.neighbours("Acme")],
        "in the prompt": list(
            stores.records.conversation("main", start=stores.state.history_start("main"), limit=100).values()
        ),
        "to think of": list(stores.thoughts.material(stores.state.bookmark("thought-through"), 50).values()),
        "to sleep on": [stores.replay.unsummarised(), [list(stores.replay.unread(lane).values()) for lane in LANES]],
    }


def sql(home, statement, *parameters):
    if home in servers.STORES:
        return servers.sql(servers.STORES[home], statement.replace("?", "%s"), *parameters)
    with closing(sqlite3.connect(home / "mind.db")) as db, db:
        return db.execute(statement, parameters).fetchall()
