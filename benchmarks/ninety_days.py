"""A simulated life, with messages, a feed, a mailbox, goals, reminders, a daily job and restarts.

The clock is fake, the model scripted, and the mail server a local Dovecot. It runs twice, to show that one seed gives
one trace. Usage: python benchmarks/ninety_days.py [DAYS]
"""

import os
import random
import re
import shutil
import sys
import tempfile
import threading
from collections import Counter
from dataclasses import replace
from datetime import timedelta
from email.utils import format_datetime
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

from sentences import question, statement
from wakeful import Mind
from wakeful.testing import FakeClock, ScriptedModel, call

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from support.dovecot import PASSWORD, Account, dovecot, mail

CAP = 120_000
GOALS = ("Keep the inventory current", "Plan the spring fair", "Find a cheaper insurer")
HOURS_A_STEP = 2
JOB = "Brief me on my day"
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
    def __init__(self, feed: str, items: list[str], mailbox: Account, seed: int = 1) -> None:
        self.feed, self.items, self.chance, self.clock, self.day = feed, items, random.Random(seed), FakeClock(), 0
        self.calls, self.tokens, self.reminders_set, self.reminders_come = Counter(), Counter(), Counter(), Counter()
        self.worked = {goal: [] for goal in GOALS}
        self.mailbox, self.mails, self.mails_stored = mailbox, 0, 0
        self.job_days, self.briefings, self.idle_days, self.trace = [], [], [], []
        self.clock.advance(hours=15)  # midnight
        items.clear()

    def live(self, days: int) -> "Life":
        with tempfile.TemporaryDirectory() as home:
            mind = self.open(home)
            for goal in GOALS:
                mind.goals.add(goal)
            mind.timers.add("Pills", cron="0 8 * * *")
            job = mind.timers.add(JOB, at="every day at 06:00", run=True)
            for self.day in range(days):
                if self.chance.random() < 0.2:
                    mind.close()
                    mind = self.open(home)
                self.reminders_set["Pills"] += 1
                if self.day % 14 == 12:  # every other weekend, the user wants no briefing
                    mind.timers.pause(job.id)
                elif self.day % 14 == 0 and self.day:
                    mind.timers.resume(job.id)
                self.job_days += [self.day] * (self.day % 14 < 12)
                self.post("Newsletter", List_Unsubscribe="<mailto:leave@example.org>")
                if self.day % 7 > 4:  # the night after the last lively day still has that day's records to sleep on
                    self.idle_days.append(self.day)
                for hour in range(0, 24, HOURS_A_STEP):
                    if self.day % 7 < 4 and 8 <= hour <= 18:
                        self.happen(mind, may_remind=self.day < days - 4)
                    self.beat(mind)
            self.mails_stored = sum(each.records for each in mind.imports.list())
            mind.close()
        return self

    def open(self, home: str) -> Mind:
        sensors = {"feeds": [self.feed], "mailboxes": [self.mailbox.settings()]}
        reach = {"sensors": sensors, "web": {"private": ["127.0.0.1"]}}
        return Mind(home, model=ScriptedModel(self.answer), clock=self.clock, timezone="UTC", daily_tokens=CAP, **reach)

    def happen(self, mind: Mind, *, may_remind: bool) -> None:
        chance = self.chance
        for _ in range(chance.randrange(3)):
            mind.ask(chance.choice([statement, question])(chance))
        self.items += [statement(chance) for _ in range(chance.randrange(5) // 3)]
        if chance.random() < 0.3:
            self.post("Letter")
        if chance.random() < 0.2 and may_remind:
            text = f"Errand {len(self.reminders_set)}"
            mind.timers.add(text, at=self.clock() + timedelta(hours=chance.randrange(1, 72)))
            self.reminders_set[text] += 1

    def post(self, subject: str, **headers: str) -> None:
        self.mails += 1
        sent = format_datetime(self.clock())
        self.mailbox.deliver(mail(f"{subject} {self.mails}", statement(self.chance), date=sent, **headers))

    def beat(self, mind: Mind) -> None:
        notices = mind.tick()
        self.reminders_come.update(notice.text for notice in notices if notice.kind == "reminder")
        self.briefings += [self.day for notice in notices if notice.text.startswith("Your day")]
        self.trace += [RANDOM_ID.sub("", f"{notice.id} {notice}") for notice in notices]
        self.tokens[self.day] = mind.status().tokens_today
        self.clock.advance(hours=HOURS_A_STEP)

    def answer(self, prompt):
        text = prompt[-1].text
        self.calls[self.day] += 1
        self.trace.append(RANDOM_ID.sub("", "".join(message.text for message in prompt)))
        if "JSON alone" in prompt[0].text:
            return '{"facts": [], "thoughts": []}'
        if "The user set job" in text:
            return f"Your day: {statement(self.chance)}"
        if goal := next((goal for goal in GOALS if f"Work on this goal: {goal}" in text), None):
            self.worked[goal].append(self.day)
            return ["SILENT", call("note_progress", note=f"Step {len(self.worked[goal])}", next_in_hours=7 * 24)]
        return "SILENT" if "The user is away" in text else statement(self.chance)


def main(days: int) -> bool:
    items: list[str] = []
    os.environ["MAIL_PASSWORD"] = PASSWORD
    with serve_feed(items) as server, dovecot() as imap:
        feed, mailbox = f"http://127.0.0.1:{server.server_port}/", replace(imap, username="ada")
        life = Life(feed, items, mailbox).live(days)
        shutil.rmtree(mailbox.maildir)
        again = Life(feed, items, mailbox).live(days)
        server.shutdown()
    waits = [b - a for worked in life.worked.values() for a, b in zip([0, *worked], [*worked, days], strict=True)]
    job_only = [day for day in life.idle_days if day in life.job_days]
    nothing_due = [day for day in life.idle_days if day not in life.job_days]
    checks = {
        f"each of {len(life.job_days)} runs of the job came once": life.briefings == life.job_days,
        f"each of {life.mails} mails was stored once": life.mails_stored == life.mails,
        f"each of {life.reminders_set.total()} reminders came once": life.reminders_come == life.reminders_set,
        f"no goal starved (the longest wait was {max(waits)} days, of 7 asked for)": max(waits) <= 8,
        f"the cap of {CAP:,} tokens held": max(life.tokens.values()) <= CAP,
        f"{len(nothing_due)} days with nothing due cost no call": not any(life.calls[day] for day in nothing_due),
        f"{len(job_only)} days with only the job cost one": all(life.calls[day] == 1 for day in job_only),
        "the same seed gave the same prompts and notices": life.trace == again.trace,
    }
    for name, held in checks.items():
        print(f"{'yes' if held else 'NO '} {name}")
    print(f"calls a day: mean {life.calls.total() / days:.1f}, most {max(life.calls.values())}")
    print(f"tokens a day: mean {life.tokens.total() / days:,.0f}, most {max(life.tokens.values()):,}")
    return all(checks.values())


if __name__ == "__main__":
    sys.exit(not main(int(sys.argv[1]) if len(sys.argv) > 1 else 90))
