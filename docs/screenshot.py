"""Takes the picture of the Observatory. The model's words are scripted; everything else is the real mind.

Run `python docs/screenshot.py`, with Chromium on the PATH.
"""

import sys
import tempfile
from datetime import UTC, datetime
from pathlib import Path

from playwright.sync_api import expect

from wakeful import Mind
from wakeful.testing import FakeClock, ScriptedModel, call

DOCS = Path(__file__).parent
sys.path.append(str(DOCS.parent / "tests"))

from support.browser import chromium, say, signed_in  # noqa: E402
from support.saying import fact, remembering  # noqa: E402
from support.service import Served  # noqa: E402

KILN = "The kiln fires on Tuesdays."
NOTES = [
    "Priya has ordered twelve celadon bowls for her café.",
    "Celadon crazes if the kiln is opened within two days of a firing.",
    "Omar delivers the bowls, but only on Mondays.",
    "The spare key is with the neighbour.",
]
TODAY = [
    (
        "The kiln fires on Thursdays from now on.",
        [
            "Thursdays it is. I'll keep Tuesdays as what was true before.",
            call("remember", facts=[fact("kiln", "fires on", "Thursdays", "The kiln fires on Thursdays")]),
        ],
    ),
    (
        "Remind me at 11 to mix the glaze.",
        ["I'll remind you at 11:00.", call("set_timer", text="Mix the glaze", when="11am")],
    ),
]
QUESTION = "When will Priya's celadon bowls be out of the kiln and delivered?"
ANSWER = """On **Monday the 26th**.

| when | what |
|---|---|
| Thursday | the kiln fires |
| Saturday | it can be opened, after two days for celadon |
| Monday | Omar delivers |"""


def live(mind: Mind, model: ScriptedModel, clock: FakeClock) -> None:
    mind.rules.add("Never use bullet points")
    model.script(remembering(fact("kiln", "fires on", "Tuesdays", KILN)))
    mind.ask(KILN, thread="studio")
    for note in NOTES:
        clock.advance(days=4)
        mind.memory.ingest([{"text": note}])
    for message, answer in TODAY:
        model.script(answer)
        mind.ask(message)
        clock.advance(minutes=30)
    mind.pause()  # so that the heartbeat only fires the timer
    mind.tick()
    mind.resume()
    clock.advance(minutes=12)


def main() -> None:
    model, clock = ScriptedModel(), FakeClock(datetime(2026, 1, 5, 10, tzinfo=UTC))
    options = {"user": "ana", "timezone": "UTC", "heartbeat": {"enabled": False}}
    with tempfile.TemporaryDirectory() as home, Mind(home, model=model, clock=clock, **options) as mind:
        live(mind, model, clock)
        model.script("- Monday the 26th", ANSWER)
        view = {"viewport": {"width": 1360, "height": 960}, "color_scheme": "dark"}
        with Served(mind) as service, chromium() as browser, signed_in(browser, service, **view) as page:
            say(page, QUESTION)
            page.locator("[data-node=reflect].lit").wait_for()
            expect(page.locator("#doing")).to_have_text("answered", timeout=30_000)
            page.screenshot(path=DOCS / "observatory.png", animations="disabled")


if __name__ == "__main__":
    main()
