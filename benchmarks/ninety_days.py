"""A simulated life, with messages, a feed, three goals, reminders and restarts, on a fake clock and a scripted model.

It runs twice, to show that one seed gives one trace. Usage: python benchmarks/ninety_days.py [DAYS]
"""

import random
import re
import sys
import tempfile
import threading
from collections import Counter
from dataclasses import dataclass, field
from datetime import timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer

from sentences import question, statement
from wakeful import Mind
from wakeful.testing import FakeClock, ScriptedModel, call

CAP = 120_000
GOALS = ("Keep the inventory current", "Plan the spring fair", "Find a cheaper insurer")
HOURS_A_STEP = 2


@dataclass
class Life:
    calls: Counter = field(default_factory=Counter)
    tokens: Counter = field(default_factory=Counter)
    idle_days: list = field(default_factory=list)
    reminders_set: Counter = field(default_factory=Counter)
    reminders_come: Counter = field(default_factory=Counter)
    worked: dict = field(default_factory=lambda: {goal: [] for goal in GOALS})
    trace: list = field(default_factory=list)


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


def live(days: int, seed: int = 1) -> Life:
    chance, clock, life, items = random.Random(seed), FakeClock(), Life(), []
    clock.advance(hours=15)  # midnight

    def answer(prompt):
        text = prompt[-1].text
        life.calls[day] += 1
        life.trace.append(re.sub(r"127\.0\.0\.1:\d+", "", "".join(message.text for message in prompt)))
        if "JSON alone" in prompt[0].text:
            return '{"facts": [], "thoughts": []}'
        if goal := next((goal for goal in GOALS if f"Work on this goal: {goal}" in text), None):
            life.worked[goal].append(day)
            return ["SILENT", call("note_progress", note=f"Step {len(life.worked[goal])}", next_in_hours=7 * 24)]
        return "SILENT" if "The user is away" in text else statement(chance)

    with serve_feed(items) as server, tempfile.TemporaryDirectory() as home:
        sensors = {"feeds": [f"http://127.0.0.1:{server.server_port}/"]}
        options = {"model": ScriptedModel(answer), "clock": clock, "timezone": "UTC", "daily_tokens": CAP}
        mind = None
        for day in range(days):
            if mind is None or chance.random() < 0.2:
                if mind:
                    mind.close()
                mind = Mind(home, sensors=sensors, web={"private": ["127.0.0.1"]}, **options)
            if day == 0:
                for goal in GOALS:
                    mind.goals.add(goal)
                mind.timers.add("Pills", cron="0 8 * * *")
            life.reminders_set["Pills"] += 1
            is_lively = day % 7 < 4
            if day % 7 > 4:  # the night after the last lively day still has that day's records to sleep on
                life.idle_days.append(day)
            for hour in range(0, 24, HOURS_A_STEP):
                if is_lively and 8 <= hour <= 18:
                    for _ in range(chance.randrange(3)):
                        mind.ask(chance.choice([statement, question])(chance))
                    items += [statement(chance) for _ in range(chance.randrange(5) // 3)]
                    if chance.random() < 0.2 and day < days - 4:
                        text = f"Errand {day}-{hour}"
                        mind.timers.add(text, at=clock() + timedelta(hours=chance.randrange(1, 72)))
                        life.reminders_set[text] += 1
                notices = mind.tick()
                life.reminders_come.update(notice.text for notice in notices if notice.kind == "reminder")
                life.trace += [f"{notice.id} {notice}" for notice in notices]
                life.tokens[day] = mind.status().tokens_today
                clock.advance(hours=HOURS_A_STEP)
        mind.close()
        server.shutdown()
    return life


def main(days: int) -> bool:
    life, again = live(days), live(days)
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
