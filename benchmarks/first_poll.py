"""Times the first poll of a big mailbox on a local Dovecot, and counts what later mail costs in model calls."""

import argparse
import os
import random
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

from wakeful import Mind
from wakeful.testing import ScriptedModel

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from support.dovecot import PASSWORD, dovecot, mail

WORDS = (Path(__file__).parents[1] / "docs/autonomy.md").read_text(encoding="utf-8").split()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--messages", type=int, default=5000)
    count, chance, model = parser.parse_args().messages, random.Random(0), ScriptedModel("SILENT")
    os.environ["MAIL_PASSWORD"] = PASSWORD
    with dovecot() as server, tempfile.TemporaryDirectory() as home:
        account = replace(server, username="ada")
        account.deliver(*(mail(f"Mail {n}", " ".join(chance.choices(WORDS, k=100))) for n in range(count)))
        with Mind(home, model=model, sensors={"mailboxes": [account.settings()]}) as mind:
            began, cpu, beats = time.monotonic(), time.process_time(), 0
            while sum(each.records for each in mind.imports.list()) < count:
                mind.tick()
                beats += 1
            took = f"{time.monotonic() - began:.0f} s ({time.process_time() - cpu:.0f} s of CPU)"
            print(f"{count:,} messages: {took}, {beats} heartbeats, {len(model.prompts)} model calls")
            for kind, headers in {"newsletters": {"List_Unsubscribe": "<mailto:a@example.org>"}, "others": {}}.items():
                before = len(model.prompts)
                for number in range(10):
                    account.deliver(mail(f"{kind} {number}", " ".join(chance.choices(WORDS, k=100)), **headers))
                    mind.tick()
                print(f"10 {kind}, one to a poll: {len(model.prompts) - before} model calls")


if __name__ == "__main__":
    main()
