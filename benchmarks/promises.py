"""How often the promise check takes an ordinary assistant message for a claim. BEAM's assistant has no tools.

Usage: python benchmarks/promises.py DATA
"""

import sys
from pathlib import Path

from datasets import read
from wakeful.cognition.language.promises import promises

if __name__ == "__main__":
    chats = read(Path(sys.argv[1]), "beam")
    said = [record["text"] for chat in chats for record in chat.records if record["speaker"] == "assistant"]
    alarms = [claims for text in said if (claims := promises(text))]
    for claims in alarms:
        print(*claims)
    print(f"{len(alarms)} of {len(said)} assistant messages trip it: {len(alarms) / len(said):.2%}")
