"""Two users do things in any order, and a simple model says what must hold after each.

Every text has a word of its own, which begins with its user's name. To try many more orders, and new ones each time:
pytest tests/app/test_any_order.py --hypothesis-profile long
"""

import json
import random
import re
import tempfile
from collections import Counter
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from hypothesis import HealthCheck, Phase, note, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule
from langchain_core.embeddings import DeterministicFakeEmbedding

from support.saying import fact, values
from wakeful import Mind
from wakeful.testing import FakeClock, ScriptedModel, call

USERS, THREADS = ("ana", "bo"), ("main", "side")
WORD = re.compile(r"(?:ana|bo)zq\d{4}")


@dataclass(eq=False)
class Turn:
    user: str
    thread: str
    word: str
    message: str
    calls: list = field(repr=False)
    """What the model does before it replies."""
    episode: str = ""
    reply: str | None = None
    approval: str | None = None


@dataclass
class Expected:
    turns: list = field(default_factory=list)
    towns: dict = field(default_factory=lambda: {user: [] for user in USERS})
    effects: Counter = field(default_factory=Counter)
    erased: set = field(default_factory=set)

    def waiting(self):
        return [turn for turn in self.turns if turn.approval]

    def answered(self):
        return [turn for turn in self.turns if turn.reply]

    def words(self):
        towns = (town for towns in self.towns.values() for town in towns)
        return sorted({*(turn.word for turn in self.turns), *towns})


def words_in(text):
    return set(WORD.findall(text.lower()))


def owner(word):
    return word.partition("zq")[0]


class TwoUsers(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.home = Path(self.folder.name)
        self.clock, self.numbers = FakeClock(), count(1000)
        self.model, self.thinker = ScriptedModel(), ScriptedModel(json.dumps({"facts": [], "thoughts": []}))
        self.expected, self.effects = Expected(), Counter()
        self.open()

    def open(self):
        def send(word: str) -> str:
            """Send a word."""
            self.effects[word] += 1
            return "Sent."

        self.mind = Mind(
            self.home,
            model=self.model,
            gateway={"think": self.thinker},
            embedder=DeterministicFakeEmbedding(size=16),
            clock=self.clock,
            tools=[send],
            acting={"approval": ["send"], "actions_per_hour": 1000},
            daily_tokens=10**9,
        )

    def teardown(self):
        with self.folder, self.mind:
            assert self.mind.db.check() == []

    def new_word(self, user):
        return f"{user}zq{next(self.numbers)}"

    def answer(self, turn, calls, run):
        """Have the model make the calls and then give a new reply, while `run` is given the user's mind."""
        text = f"{turn.word} {self.new_word(turn.user)}"
        self.model.script(*calls, text)
        reply = run(self.mind.for_user(turn.user))
        for other in self.expected.waiting():  # a new turn takes the place of one that waits in its thread
            if (other.user, other.thread) == (turn.user, turn.thread):
                other.approval = None
        turn.episode = reply.episode
        if any(made["name"] == "send" for step in calls for made in step.tool_calls):
            turn.approval = reply.approval.id
        else:
            assert reply.text == text
            turn.reply = text
        self.check_prompts(turn.user)

    def take_turn(self, user, thread, word, message, *calls):
        turn = Turn(user, thread, word, message, list(calls))
        self.answer(turn, calls, lambda mind: mind.ask(message, thread))
        self.expected.turns.append(turn)

    def check_prompts(self, user):
        for model in (self.model, self.thinker):
            while model.prompts:
                self.check_shown(repr(model.prompts.pop()), user)

    def check_shown(self, text, user):
        assert set(map(owner, words_in(text))) <= {user}
        assert words_in(text) & self.expected.erased == set()

    @initialize(seed=st.integers(min_value=0))
    def begin(self, seed):
        self.chance = random.Random(seed)

    @rule()
    def step(self):
        """One rule chooses among all. Given several, Hypothesis leaves many out of each run, and CI has few runs."""
        expected, choose = self.expected, self.chance.choice
        user, thread = choose(USERS), choose(THREADS)
        steps = [
            (self.ask, user, thread),
            (self.ask_to_send, user, thread),
            (self.correct, user, thread),
            (self.correct, user, None),
            (self.restart,),
            (self.jump, user, choose([1, 30, 24 * 365]) * choose([1, -1]), choose([True, False])),
        ]
        if waiting := expected.waiting():
            steps += [(self.decide_twice, choose(waiting), is_approved) for is_approved in (True, True, False)]
        if answered := expected.answered():
            steps += [(self.regenerate, choose(answered)), (self.regenerate, answered[-1])]
        if words := expected.words():
            steps += [(self.erase, choose(words))]
        action, *arguments = choose(steps)
        note(f"{action.__name__}{tuple(arguments)}")
        action(*arguments)

    def ask(self, user, thread):
        word = self.new_word(user)
        self.take_turn(user, thread, word, f"My parcel is {word}")

    def ask_to_send(self, user, thread):
        word = self.new_word(user)
        self.take_turn(user, thread, word, f"Please post my parcel {word}", call("send", word=word))

    def decide_twice(self, turn, is_approved):
        approval, decide = turn.approval, Mind.approve if is_approved else Mind.reject
        self.answer(turn, [], lambda mind: decide(mind, approval))
        assert decide(self.mind.for_user(turn.user), approval).text == turn.reply
        self.expected.effects[turn.word] += is_approved

    def regenerate(self, turn):
        self.answer(turn, turn.calls, lambda mind: mind.regenerate(turn.episode))

    def correct(self, user, thread):
        """In a thread, or else from code."""
        town = self.new_word(user)
        if thread:
            said = f"I live in {town}"
            self.take_turn(user, thread, town, said, call("remember", facts=[fact("user", "town", town, said)]))
        else:
            self.mind.for_user(user).facts.set("user", "town", town)
        self.expected.towns[user].append(town)

    def erase(self, word):
        expected, user = self.expected, owner(word)
        self.mind.for_user(user).memory.erase(text=word)
        expected.erased.add(word)
        expected.turns = [turn for turn in expected.turns if turn.word != word]
        expected.towns[user] = [town for town in expected.towns[user] if town != word]
        left = {approval.id for approval in self.mind.for_user(user).approvals.list()}
        for turn in expected.waiting():  # one that was shown the word is cancelled
            if turn.user == user and turn.approval not in left:
                turn.approval = None

    def restart(self):
        self.mind.close()
        self.open()

    def jump(self, user, hours, is_put_right):
        """The clock jumps, each user has a heartbeat, and one makes a correction."""
        self.clock.advance(hours=hours)
        self.model.script("SILENT")
        for each in USERS:
            self.mind.for_user(each).tick()
            self.check_prompts(each)
        self.correct(user, None)
        self.clock.advance(hours=-hours * is_put_right)

    @invariant()
    def nothing_acknowledged_is_lost(self):
        for user in USERS:
            for thread in THREADS:
                turns = [turn for turn in self.expected.turns if (turn.user, turn.thread) == (user, thread)]
                said = [text for turn in turns for text in (turn.message, turn.reply) if text]
                history = self.mind.for_user(user).memory.history(thread, 1000)
                assert [record.text for record in history if words_in(record.text)] == said

    @invariant()
    def the_last_correction_wins(self):
        for user, towns in self.expected.towns.items():
            assert values(self.mind.for_user(user).facts.get("user", "town")) == towns[-1:]

    @invariant()
    def an_effect_runs_once_for_each_approval(self):
        assert self.effects == self.expected.effects

    @invariant()
    def what_was_not_answered_still_waits(self):
        waiting = {approval.id for user in USERS for approval in self.mind.for_user(user).approvals.list()}
        assert waiting == {turn.approval for turn in self.expected.waiting()}

    @invariant()
    def recall_shows_only_the_users_own_unerased_words(self):
        everything = " ".join([*self.expected.words(), *sorted(self.expected.erased), "parcel"])
        for user in USERS:
            self.check_shown(repr(self.mind.for_user(user).memory.recall(everything, k=50)), user)

    @invariant()
    def erased_words_are_in_no_file(self):
        for path in filter(Path.is_file, self.home.rglob("*") if self.expected.erased else ()):
            assert words_in(path.read_bytes().decode("latin-1")) & self.expected.erased == set(), path.name


TestTwoUsers = TwoUsers.TestCase
TestTwoUsers.settings = settings(
    max_examples=settings().max_examples // 33,
    stateful_step_count=30,
    phases=[Phase.generate],  # shrinking would take many minutes
    suppress_health_check=[HealthCheck.too_slow],
)
