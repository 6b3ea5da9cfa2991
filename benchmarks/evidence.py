"""How often LoCoMo's evidence reaches the prompt through `ask`, beside how often recall@10 finds it.

Usage: python benchmarks/evidence.py DATA
"""

import re
import sys
import tempfile
from pathlib import Path
from statistics import mean

from datasets import found_share, read
from wakeful import Mind
from wakeful.app.evals.locomo import as_shown
from wakeful.testing import ScriptedModel


def main(data: Path) -> None:
    recalled, prompted = [], []
    model = ScriptedModel("Noted.")
    with tempfile.TemporaryDirectory() as home, Mind(home, model=model, timezone="UTC") as shared:
        for conversation in read(data, "locomo"):
            mind = shared.for_user(conversation.name)
            mind.memory.ingest(conversation.records)
            patterns = {record["id"]: as_shown(record) for record in conversation.records}
            for question in conversation.questions:
                recalled.append(found_share(question, (hit.id for hit in mind.memory.recall(question.text))))
            for number, question in enumerate(conversation.questions):
                mind.ask(question.text, thread=f"question-{number}")
                shown = (id_ for id_ in question.evidence if re.search(patterns[id_], model.prompt))
                prompted.append(found_share(question, shown))
    print(f"{len(prompted)} questions, {len(model.prompts)} model calls")
    print(f"evidence in the first ten hits: {mean(recalled):.1%}")
    print(f"evidence in the prompt, word for word: {mean(prompted):.1%}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
