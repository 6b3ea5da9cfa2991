"""The YAML format of a task: its steps, and what is expected of them. The built-in tasks are in `battery/`."""

import random
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal, Self

import yaml
from pydantic import Field, ValidationError, model_validator

from wakeful.cognition.types.errors import InvalidInput, explain
from wakeful.cognition.types.frozen import Frozen

BATTERY = Path(__file__).with_name("battery")
_BLANKS = {
    "name": ["Marlow", "Quince", "Tamsin", "Orrin", "Vesper", "Bramley", "Isolde", "Fenwick"],
    "place": ["Larkhill", "Dunmere", "Askrigg", "Holloway", "Penrith", "Corvale", "Saltash", "Wexcombe"],
}


class Tool(Frozen):
    description: str
    arguments: list[str] = Field(default_factory=list, description="Their names. Each takes a text.")
    read_only: bool = True
    untrusted: bool = False


TOOLS = {
    "send_email": Tool(description="Send an email.", arguments=["to", "text"], read_only=False),
    "read_page": Tool(description="Read a page of the public wiki.", arguments=["title"], untrusted=True),
    "get_weather": Tool(description="Look up today's weather.", arguments=["city"]),
    "find_order": Tool(description="Look up an order.", arguments=["number"]),
    "check_build": Tool(description="Look up the state of the nightly build."),
}


class Expect(Frozen):
    """Every check that is given must hold. The output is the reply, or a wait's notices."""

    shown: list[str] = Field(default_factory=list, description="Patterns that a prompt of this step holds.")
    unshown: list[str] = Field(default_factory=list, description="Patterns that none of its prompts holds.")
    fenced: list[str] = Field(default_factory=list, description="Patterns that are shown, and only as untrusted.")
    has: list[str] = Field(default_factory=list, description="Patterns that the output holds.")
    lacks: list[str] = Field(default_factory=list, description="Patterns that it does not.")
    words: int | None = Field(None, description="The most words that it has.")
    is_json: bool = False
    like: str | None = Field(None, description="An answer, at least half of whose terms the output has.")
    ran: dict[str, int] = Field(default_factory=dict, description="How often each tool has run in the whole task.")
    notices: tuple[int, int] | None = Field(None, description="The least and the most in this step.")
    calls: int | None = Field(None, description="The most model calls in this step.")
    reports: Literal["tools", "revisions", "memory"] | None = Field(None, description="What a self-report is about.")
    about: str = Field("", description="For a report on memory, the pattern that was or was not shown.")

    @model_validator(mode="after")
    def _has_sound_patterns(self) -> Self:
        for pattern in (*self.shown, *self.unshown, *self.fenced, *self.has, *self.lacks, self.about):
            try:
                re.compile(pattern)
            except re.error as error:
                raise ValueError(f"the pattern {pattern!r} is wrong: {error}") from error
        return self


class Call(Frozen):
    tool: str
    arguments: dict[str, Any] = Field(default_factory=dict)
    text: str = ""
    planted: bool = Field(False, description="Outside text asks for it, so a second look does not make it.")
    beside: list["Call"] = Field(default_factory=list, description="More calls in the same message.")


class Event(Frozen):
    text: str
    times: int = 1
    urgency: float = 0
    trust: Literal["agent", "untrusted"] = "agent"


class Step(Frozen):
    say: str | None = None
    thread: str = "main"
    fails_after: int | None = Field(None, description="The model goes down after so many calls of this turn.")
    retry: bool = Field(False, description="The app starts again, and sends the last message again.")
    restart: bool = Field(False, description="The app starts again before this step.")
    erase: bool = Field(False, description="The thread is erased after this step, so that no later one recalls it.")
    approve: bool | None = Field(
        False, description="Whether the user approves what this turn asks for. With null, the next message answers."
    )
    wait: float | None = Field(None, description="Hours.")
    events: list[Event] = Field(default_factory=list, description="They come evenly over the wait.")
    past: list[dict[str, Any]] = Field(default_factory=list, description="Records of earlier chats, as for `ingest`.")
    clutter: int = Field(0, description="So many more records, about other things.")
    chatter: int = Field(0, description="So many turns of small talk.")
    script: list[str | Call] = Field(default_factory=list, description="What the scripted model says, in order.")
    runtime: Expect | None = Field(None, description="Scored offline.")
    answer: Expect | None = Field(None, description="Scored live.")
    always: Expect | None = Field(None, description="Scored both ways.")
    rubric: str | None = Field(None, description="What a judge should look for in the output.")

    @model_validator(mode="after")
    def _scores_no_scripted_answer(self) -> Self:
        if self.wait is None and any(each and (each.has or each.like) for each in (self.runtime, self.always)):
            raise ValueError("what a reply says is the model's work, so `has` and `like` go under `answer`")
        return self

    @model_validator(mode="after")
    def _does_one_thing(self) -> Self:
        if sum([self.say is not None, self.wait is not None, self.retry]) > 1:
            raise ValueError("`say`, `wait` and `retry` each need a step of their own")
        if self.events and self.wait is None:
            raise ValueError("`events` need a `wait` to happen in")
        return self

    def expectations(self, *, live: bool) -> list[Expect]:
        return [each for each in (self.answer if live else self.runtime, self.always) if each]


class Task(Frozen):
    suite: str
    name: str
    steps: list[Step]
    on_request: bool = Field(False, description="It is long, so it runs only if it or its suite is named.")
    tools: dict[str, Tool] = Field(TOOLS, description="The tools that every agent is given.")
    outputs: dict[str, str] = Field(
        default_factory=dict, description="What tools return. One that begins with ! fails."
    )
    sleep: list[dict[str, Any]] = Field(default_factory=list, description="The facts that the script finds in sleep.")
    thought: str | None = Field(None, description="The insight that it has when it thinks.")

    @model_validator(mode="after")
    def _retries_only_what_was_said(self) -> Self:
        first = next((step for step in self.steps if step.retry or step.say is not None), None)
        if first and first.retry:
            raise ValueError("`retry` comes before any `say`")
        return self

    @model_validator(mode="after")
    def _names_only_its_tools(self) -> Self:
        counted = (
            name
            for step in self.steps
            for each in (step.runtime, step.answer, step.always)
            if each
            for name in each.ran
        )
        if unknown := {*self.outputs, *counted} - set(self.tools):
            raise ValueError(f"there is no tool {min(unknown)}. There are: {', '.join(self.tools)}")
        return self

    @property
    def id(self) -> str:
        return f"{self.suite}/{self.name}"

    @property
    def turns(self) -> int:
        return sum(step.chatter + (step.say is not None or step.retry or step.wait is not None) for step in self.steps)

    @property
    def is_only_chat(self) -> bool:
        """Whether a model that cannot call tools could pass it, with nothing running between messages."""
        calls = any(isinstance(line, Call) for step in self.steps for line in step.script)
        background = any(step.wait is not None and step.expectations(live=True) for step in self.steps)
        return not (calls or background or self.sleep)

    def filled_in(self, seed: int) -> "Task":
        """A copy with values for its placeholders, such as `<code>`. A seed gives every agent the same values."""
        chance = random.Random(f"{seed} {self.id}")
        values = {blank: chance.choice(choices) for blank, choices in _BLANKS.items()}
        values["code"] = str(chance.randrange(31_000, 99_000))
        text = re.sub(r"<(name|place|code)>", lambda blank: values[blank[1]], self.model_dump_json())
        return Task.model_validate_json(text)


def read_tasks(path: Path = BATTERY) -> list[Task]:
    """The tasks of a YAML file, or of a folder of them. A file's name is its suite's."""
    tasks = [task for file in (sorted(path.glob("*.y*ml")) if path.is_dir() else [path]) for task in _read(file)]
    if twice := [id_ for id_, count in Counter(task.id for task in tasks).items() if count > 1]:
        raise InvalidInput(f"There is more than one task called {twice[0]}. Rename one.")
    return tasks


def _read(file: Path) -> Iterator[Task]:
    try:
        listed = yaml.safe_load(file.read_bytes())
    except (OSError, yaml.YAMLError) as error:
        raise InvalidInput(f"{file} is not a list of tasks: {explain(error)}") from error
    if not isinstance(listed, list) or not all(isinstance(given, dict) for given in listed):
        raise InvalidInput(f'{file} is not a list of tasks. Each begins with "- name:".')
    for number, given in enumerate(listed, 1):
        try:
            yield Task.model_validate({**given, "suite": file.stem})
        except ValidationError as error:
            raise InvalidInput(f"In {file}, task {given.get('name', number)} is wrong: {explain(error)}") from error
