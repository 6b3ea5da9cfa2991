"""What the entity graph adds to recall@10, on a seeded, made-up world.

Usage: python benchmarks/graph.py [SEED]

Two-step questions need two records that share a name. Reworded questions ask again, in other words, what a model has
answered once. Both kinds have dozens of look-alike records, and all are mixed with unrelated ones.
"""

import random
import sys
import tempfile
from dataclasses import dataclass, field
from datetime import timedelta
from functools import partial
from statistics import mean

from datasets import Question, found_share
from sentences import name, statement
from wakeful import Mind
from wakeful.testing import FakeClock, ScriptedModel

DAYS = ["Mondays", "Tuesdays", "Wednesdays", "Thursdays", "Fridays"]
# The record about a person, the record about what they are tied to, and the question that needs both.
CHAINS = [
    ("{a} leads {b}.", "{b} ships on {day}.", "On which day does the project that {a} leads ship?"),
    ("{a} works for {b}.", "{b} has its head office in {c}.", "In which city is {a}'s employer based?"),
    ("{a} is married to {b}.", "{b} plays the {instrument}.", "What instrument does {a}'s spouse play?"),
    ("{a} has a horse called {b}.", "{b} is allergic to {food}.", "What must the horse of {a} never eat?"),
]
ASIDES = ["{} came up at lunch again.", "There was a photo of {} in the newsletter.", "I wrote a card about {}."]
# A record, the question that was answered from it, and a new wording of that question.
REWORDINGS = [
    # The new wording keeps only a name that the first question used and the record does not.
    ("{b} is the treasurer at {c}.", "Who is the treasurer at {c}, the {a} club?", "Who keeps the books for {a}?"),
    ("The spare key to {c} is with {b}.", "Who has the key to {c}, {a}'s cabin?", "How do I get into {a}'s place?"),
    ("{c} is serviced by {b}.", "Who services {c}, the boat of {a}?", "Which mechanic does {a} use?"),
    # The new wording and the record share the subject's name, and no other word.
    ("{b} does the accounts for {a}.", "Who does the accounts for {a}?", "Who should {a} call about the tax return?"),
    (
        "{a} swears by the noodles at {b}.",
        "Whose noodles does {a} swear by?",
        "Where could I take {a} for a birthday treat?",
    ),
]
EACH = 20


@dataclass
class World:
    chance: random.Random
    records: list[dict] = field(default_factory=list)
    names: set[str] = field(default_factory=set)

    def parts(self) -> dict[str, str]:
        fresh = []
        while len(fresh) < 3:
            if (one := name(self.chance, 4)) not in self.names:
                self.names.add(one)
                fresh.append(one)
        return {
            **dict(zip("abc", fresh, strict=True)),
            "day": self.chance.choice(DAYS),
            "instrument": self.chance.choice(["oboe", "drums", "harp", "trumpet"]),
            "food": self.chance.choice(["oats", "clover", "apples", "barley"]),
        }

    def tell(self, text: str) -> str:
        """Each record has a thread of its own and a random time, so that only the graph can join two."""
        id_, time = str(len(self.records)), FakeClock()() - timedelta(days=self.chance.uniform(1, 700))
        self.records.append({"id": id_, "text": text, "thread": id_, "time": time})
        return id_

    def two_step(self, forms: tuple[str, ...]) -> Question:
        parts = self.parts()
        first, second, question = (form.format(**parts) for form in forms)
        for aside in ASIDES:
            self.tell(aside.format(parts[self.chance.choice("ab")]))
        return Question(question, frozenset([self.tell(first), self.tell(second)]))

    def reworded(self, forms: tuple[str, ...]) -> tuple[str, str, str, Question]:
        parts = self.parts()
        record, asked, again = (form.format(**parts) for form in forms)
        for _ in range(30):  # the subject's name alone does not bring the record into the first ten
            self.tell(" ".join([parts["a"], *statement(self.chance).split()[1:4]]) + f" at {name(self.chance)}.")
        return asked, record, parts["b"], Question(again, frozenset([self.tell(record)]))


def reply(record: str, answer: str, prompt: list) -> str:
    """The model answers only if the record is in its prompt, and gives no more than the name that was asked for."""
    return f"That is {answer}." if any(record in message.text for message in prompt) else "No idea."


def score(mind: Mind, questions: list[Question]) -> float:
    return 100 * mean(found_share(one, (hit.id for hit in mind.memory.recall(one.text))) for one in questions)


def main(seed: int) -> None:
    world = World(random.Random(seed))
    chains = [world.two_step(forms) for forms in CHAINS for _ in range(EACH)]
    answered = [world.reworded(forms) for forms in REWORDINGS for _ in range(EACH)]
    again = [question for *_, question in answered]
    kinds = {"two-step": chains, "new name": again[: 3 * EACH], "new wording": again[3 * EACH :]}
    model, clock = ScriptedModel(), FakeClock()
    print(f"{len(world.records):,} records\n{'':<28}", *(f"{f'{kind} ({len(of)})':>18}" for kind, of in kinds.items()))
    with tempfile.TemporaryDirectory() as home:

        def report(label: str, *, enabled: bool) -> None:
            with Mind(home, clock=clock, timezone="UTC", associations={"enabled": enabled}) as mind:
                print(f"{label:<28}", *(f"{score(mind, of):18.1f}" for of in kinds.values()), flush=True)

        with Mind(home, model=model, clock=clock, timezone="UTC") as mind:
            mind.memory.ingest(world.records)
            report("graph off", enabled=False)
            report("graph on", enabled=True)
            episodes = []
            for number, (asked, record, answer, _) in enumerate(answered):
                clock.advance(hours=1)
                model.script(partial(reply, record, answer))
                episodes.append(mind.ask(asked, thread=f"asked-{number}").episode)
            report("after use, graph off", enabled=False)
            report("after use, graph on", enabled=True)
            for episode in episodes:
                mind.feedback(episode, helpful=False)
            report("after unhelpful feedback", enabled=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 1)
