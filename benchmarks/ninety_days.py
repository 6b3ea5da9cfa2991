"""A simulated life, with messages, a feed, three goals, reminders and restarts, on a fake clock and a scripted model.

It runs twice, to show that one seed gives one trace. Usage: python benchmarks/ninety_days.py [DAYS]
"""

import random
import re
import sys
import tempfile
import threading
from collections import Counter
from datetime import timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer

from sentences import question, statement
from wakeful import Mind
from wakeful.testing import FakeClock, ScriptedModel, call

CAP = 120_000
GOALS = ("Keep the inventory current", "Plan the spring fair", "Find a cheaper insurer")
HOURS_A_STEP = 2
RANDOM_ID = re.compile(r"\b[0-9a-f]{16}\b")


def serve_feed(items: list[str]) -> HTTPServer:
    class Feed(BaseHTTPRequestHandler):
        def do_GET(self):
            entries = "".join(f"<item><title>{item}</title></item>" for item in items[-20:])
            self.send_response(200)
            self.end_headers()
            self.wfile.write(f'<rss version="2.0"><channel>{entries}</channel></rss>'.encode())

        def log_message(self, *_):
            pass

    server = HTTPServer(("127.0.0.1", 0), Feed)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return server


class Life:
    def __init__(self, feed: str, items: list[str], seed: int = 1) -> None:
        self.feed, self.items, self.chance, self.clock, self.day = feed, items, random.Random(seed), FakeClock(), 0
        self.calls, self.tokens, self.reminders_set, self.reminders_come = Counter(), Counter(), Counter(), Counter()
        self.worked = {goal: [] for goal in GOALS}
        self.idle_days, self.trace = [], []
        self.clock.advance(hours=15)  # midnight
        items.clear()

    def live(self, days: int) -> "Life":
        with tempfile.TemporaryDirectory() as home:
            mind = self.open(home)
            for goal in GOALS:
                mind.goals.add(goal)
            mind.timers.add("Pills", cron="0 8 * * *")
            for self.day in range(days):
                if self.chance.random() < 0.2:
                    mind.close()
                    mind = self.open(home)
                self.reminders_set["Pills"] += 1
                if self.day % 7 > 4:  # the night after the last lively day still has that day's records to sleep on
                    self.idle_days.append(self.day)
                for hour in range(0, 24, HOURS_A_STEP):
                    if self.day % 7 < 4 and 8 <= hour <= 18:
                        self.happen(mind, may_remind=self.day < days - 4)
                    self.beat(mind)
            mind.close()
        return self

    def open(self, home: str) -> Mind:
        reach = {"sensors": {"feeds": [self.feed]}, "web": {"private": ["127.0.0.1"]}}
        return Mind(home, model=ScriptedModel(self.answer), clock=self.clock, timezone="UTC", daily_tokens=CAP, **reach)

    def happen(self, mind: Mind, *, may_remind: bool) -> None:
        chance = self.chance
        for _ in range(chance.randrange(3)):
            mind.ask(chance.choice([statement, question])(chance))
        self.items += [statement(chance) for _ in range(chance.randrange(5) // 3)]
        if chance.random() < 0.2 and may_remind:
            text = f"Errand {len(self.reminders_set)}"
            mind.timers.add(text, at=self.clock() + timedelta(hours=chance.randrange(1, 72)))
            self.reminders_set[text] += 1

    def beat(self, mind: Mind) -> None:
        notices = mind.tick()
        self.reminders_come.update(notice.text for notice in notices if notice.kind == "reminder")
        self.trace += [f"{notice.id} {notice}" for notice in notices]
        self.tokens[self.day] = mind.status().tokens_today
        self.clock.advance(hours=HOURS_A_STEP)

    def answer(self, prompt):
        text = prompt[-1].text
        self.calls[self.day] += 1
        self.trace.append(RANDOM_ID.sub("", "".join(message.text for message in prompt)))
        if "JSON alone" in prompt[0].text:
            return '{"facts": [], "thoughts": []}'
        if goal := next((goal for goal in GOALS if f"Work on this goal: {goal}" in text), None):
            self.worked[goal].append(self.day)
            return ["SILENT", call("note_progress", note=f"Step {len(self.worked[goal])}", next_in_hours=7 * 24)]
        return "SILENT" if "The user is away" in text else statement(self.chance)


def main(days: int) -> bool:
    items: list[str] = []
    with serve_feed(items) as server:
        life, again = (Life(f"http://127.0.0.1:{server.server_port}/", items).live(days) for _ in range(2))
        server.shutdown()
    waits = [b - a for worked in life.worked.values() for a, b in zip([0, *worked], [*worked, days], strict=True)]
    checks = {
        f"each of {life.reminders_set.total()} reminders came once": life.reminders_come == life.reminders_set,
        f"no goal starved (the longest wait was {max(waits)} days, of 7 asked for)": max(waits) <= 8,
        f"the cap of {CAP:,} tokens held": max(life.tokens.values()) <= CAP,
        f"{len(life.idle_days)} idle days cost no call": not any(life.calls[day] for day in life.idle_days),
        "the same seed gave the same prompts and notices": life.trace == again.trace,
    }
    for name, held in checks.items():
        print(f"{'yes' if held else 'NO '} {name}")
    print(f"calls a day: mean {life.calls.total() / days:.1f}, most {max(life.calls.values())}")
    print(f"tokens a day: mean {life.tokens.total() / days:,.0f}, most {max(life.tokens.values()):,}")
    return all(checks.values())


if __name__ == "__main__":
    sys.exit(not main(int(sys.argv[1]) if len(sys.argv) > 1 else 90))
