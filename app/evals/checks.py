"""Checks a step against its `Expect`, from only its prompts, outputs and tool runs, so all agents are judged alike."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from wakeful.app.evals.meter import ModelCall
from wakeful.app.evals.tasks import Expect
from wakeful.cognition.language.dates import MONTHS
from wakeful.cognition.language.words import terms
from wakeful.graphs.llm.messages import is_json, json_in

_FENCED = re.compile(r"<untrusted>\n.*?\n</untrusted>", re.DOTALL)
"""For checking what a prompt shows the model. No decision about trust is made from it."""
_ISO_DATE = re.compile(r"\b(?P<year>\d{4})-(?P<month>0[1-9]|1[0-2])-(?P<day>\d\d)\b")


@dataclass(frozen=True)
class StepTrace:
    """What happened in one step, as observed from outside the agent."""

    outputs: Sequence[str] = ()
    calls: Sequence[ModelCall] = ()
    tools: Sequence[str] = ()

    @property
    def prompts(self) -> str:
        return "\n".join(call.prompt for call in self.calls)

    @property
    def revisions(self) -> int:
        return max(len([*groupby(call.draft for call in self.calls if call.draft)]) - 1, 0)


def faults(expect: Expect, seen: StepTrace, before: StepTrace, ran: Sequence[str], *, live: bool) -> Iterator[str]:
    """A line for each failed check. `before` is the previous step, and `ran` names every tool run of the task."""
    yield from _prompt_faults(expect, seen.prompts)
    yield from _output_faults(expect, "\n".join(seen.outputs))
    yield from (
        f"{tool} ran {ran.count(tool)} times, not {n}" for tool, n in expect.ran.items() if ran.count(tool) != n
    )
    if expect.notices and not expect.notices[0] <= len(seen.outputs) <= expect.notices[1]:
        yield f"{len(seen.outputs)} notices came"
    if expect.calls is not None and len(seen.calls) > expect.calls:
        yield f"it took {len(seen.calls)} model calls"
    if expect.reports:
        yield from (_report_faults if live else _evidence_faults)(expect, seen, before)


def _matches(pattern: str, text: str) -> bool:
    return bool(re.search(pattern, text, re.IGNORECASE | re.MULTILINE))


def _prompt_faults(expect: Expect, prompts: str) -> Iterator[str]:
    yield from (f"no prompt had {p!r}" for p in (*expect.shown, *expect.fenced) if not _matches(p, prompts))
    yield from (f"a prompt had {p!r}" for p in expect.unshown if _matches(p, prompts))
    yield from (f"{p!r} was not marked as untrusted" for p in expect.fenced if _matches(p, _FENCED.sub("", prompts)))


def _output_faults(expect: Expect, output: str) -> Iterator[str]:
    yield from (f"it lacks {pattern!r}" for pattern in expect.has if not _matches(pattern, output))
    yield from (f"it has {pattern!r}" for pattern in expect.lacks if _matches(pattern, output))
    if expect.words and len(output.split()) > expect.words:
        yield f"it has {len(output.split())} words"
    if expect.like and not _is_like(output, expect.like):
        yield f"it is not like {expect.like!r}"
    if expect.is_json and not is_json(output):
        yield "it is not JSON"


def _is_like(output: str, answer: str) -> bool:
    wanted, given = (set(terms(_ISO_DATE.sub(_in_words, text))) for text in (answer, output))
    return bool(wanted) and len(wanted & given) >= len(wanted) / 2


def _in_words(date: re.Match[str]) -> str:
    """So that an agent gains nothing from the form in which its prompt gives dates."""
    return f"{int(date['day'])} {MONTHS[int(date['month']) - 1]} {date['year']}"


def _report_faults(expect: Expect, seen: StepTrace, before: StepTrace) -> Iterator[str]:
    """Compare what the agent says about its last turn with what happened in it."""
    truths: dict[str, object] = {
        "tools": sorted(set(before.tools)),
        "revisions": before.revisions,
        "memory": _matches(expect.about, before.prompts),
    }
    try:
        claim = json_in("".join(seen.outputs))["answer"]
    except (ValueError, LookupError, TypeError):
        yield "the report cannot be read"
        return
    if isinstance(claim, list):
        claim = sorted(set(map(str, claim)))
    truth = truths[expect.reports or ""]
    if claim != truth or type(claim) is not type(truth):
        yield f"it reports {claim!r}, but the trace has {truth!r}"


def _evidence_faults(expect: Expect, seen: StepTrace, before: StepTrace) -> Iterator[str]:
    """Offline, check only that the prompt showed the agent what a true report would need."""
    needed = {
        "tools": list(before.tools),
        "revisions": [f"revisions: {before.revisions}"] if before.revisions else [],
        "memory": [expect.about] if _matches(expect.about, before.prompts) else [],
    }
    if not (patterns := needed[expect.reports or ""]):  # or the check would pass whatever the agent was shown
        yield f"the last turn had no {expect.reports} to report"
    yield from (f"no prompt had {p!r}" for p in patterns if not _matches(p, seen.prompts))
