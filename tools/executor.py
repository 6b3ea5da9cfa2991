"""Runs every tool call: checks the policy, writes the journal, and makes sure that no call runs twice."""

from datetime import datetime

from wakeful.cognition.attention.prediction import MISSES_TO_REST, Expectation, expectation, is_as_expected, is_resting
from wakeful.cognition.rules.fences import clip_fenced, fence, left_out
from wakeful.cognition.rules.policy import ActingSettings
from wakeful.cognition.types.calls import CLOSED, UNKNOWN, ToolCall, ToolResult
from wakeful.cognition.types.errors import StoreError, WakefulError, explain
from wakeful.cognition.types.limits import clip, storable
from wakeful.cognition.types.records import TOOL, Record
from wakeful.cognition.types.trust import weakest
from wakeful.memory.stores.conflicts import Conflicts
from wakeful.memory.stores.journal import Journal
from wakeful.tools.base import Situation, Suspended, Tool, ToolFailure
from wakeful.tools.registry import Toolbox
from wakeful.tools.threads import TimedOut

MAX_STORED_TOKENS = 250_000
"""Just under the 1 MB that a record may have."""
CALL_TOKENS = 150
GRACE = 10
"""Seconds past the timeout after which other processes treat a call with no result as abandoned."""


def run_call(toolbox: Toolbox, call: ToolCall, step: int, situation: Situation) -> ToolResult:
    """Run a call, or return its result from the journal. An error becomes a result that the model can read."""
    stores, episode, settings = situation.stores, situation.trace.episode, toolbox.settings
    with stores.transaction():
        if earlier := stores.journal.result(episode, step):
            if earlier is UNKNOWN:  # record it: its process may still run, cut off from the store, and never will
                stores.journal.record(episode, step, UNKNOWN)
            return earlier
        tool = toolbox.offered().get(call.name)
        if (objection := toolbox.objection(call)) or not tool:
            return ToolResult(text=objection or "", status="not_run")
        if (stored := stores.episodes.get(episode)) and stored.finished:
            return CLOSED
        if obstacle := _obstacle(tool, call, stores.journal, settings, stores.scope.now(), approved=situation.approved):
            return ToolResult(text=obstacle, status="not_run")
        if tool.traits.once and (earlier := stores.journal.result_of(call, situation.attempts)):
            return earlier
        predicting = settings.predict and not tool.traits.internal
        expected = expectation(tool.expect, stores.journal.predictions(tool.name)) if predicting else None
        stores.journal.claim(episode, step, call, tool.traits, expected, settings.timeout + GRACE)
    try:
        result, met = _attempt(tool, call, situation)
    except Suspended:
        stores.journal.withdraw(episode, step)
        raise
    except BaseException:
        stores.journal.record(episode, step, UNKNOWN)
        raise
    with stores.transaction():
        result = _quarantined(result, tool, call, step, situation)
        stores.journal.record(episode, step, result, met if expected else None)
        if expected:
            _update_conflict(stores.conflicts, tool, expected, None if met else result, situation.message)
    return result


def _obstacle(
    tool: Tool, call: ToolCall, journal: Journal, settings: ActingSettings, now: datetime, *, approved: bool
) -> str | None:
    """Why the journal forbids the call, if it does: a possible repeat, the hourly cap, or a tool that keeps failing."""
    if tool.traits.internal:
        return None
    if not approved and journal.is_in_doubt(call):
        return "Not run: the same call was just made, and its outcome is unknown."
    if journal.actions_in_last_hour() >= settings.actions_per_hour:
        return f"Not run: the cap of {settings.actions_per_hour} actions an hour is reached. Tell the user."
    if settings.predict and not tool.traits.never_rests and is_resting(journal.predictions(tool.name), now):
        return f"Not run: {tool.name} has failed {MISSES_TO_REST} times running, and is resting for a few minutes."
    return None


def _attempt(tool: Tool, call: ToolCall, situation: Situation) -> tuple[ToolResult, bool]:
    """The result, and whether it is what was expected."""
    try:
        result = tool.perform(call, situation)
    except TimedOut as error:
        if tool.traits.read_only:
            return ToolResult(text=f"It timed out: {error}.", status="failed"), False
        return ToolResult(text=f"Outcome unknown: {error}. It may still take effect.", status="unknown"), False
    except (StoreError, Suspended):
        raise
    except (ToolFailure, WakefulError) as failure:
        return ToolResult(text=str(failure), status="failed"), False
    except (Exception, SystemExit) as error:  # noqa: BLE001 (a boundary: the model is told)
        return ToolResult(text=f"{type(error).__name__}: {explain(error, 1000)}", status="failed"), False
    try:
        return result, result.status == "ok" and is_as_expected(tool.expect, result.text)
    except Exception as error:  # noqa: BLE001 (a boundary: the call did happen, whatever its test does)
        situation.log.warn(f"The `expect` of {tool.name} raised {type(error).__name__}: {explain(error)}")
        return result, False


def _quarantined(result: ToolResult, tool: Tool, call: ToolCall, step: int, situation: Situation) -> ToolResult:
    """The result as the model may be shown it: cut to size, and fenced if it is untrusted."""
    if tool.traits.internal:  # it has fenced each item by its own trust
        return result.model_copy(update={"text": clip_fenced(storable(result.text), situation.result_tokens)})
    trust = weakest([result.trust, "untrusted" if tool.traits.untrusted else "agent"])
    return keep_output(
        result.model_copy(update={"trust": trust}), call, step, situation, has_effects=not tool.traits.read_only
    )


def keep_output(
    result: ToolResult, call: ToolCall, step: int, situation: Situation, *, has_effects: bool
) -> ToolResult:
    """An outside tool's result, capped and fenced. It is also stored whole, as a record, with its trust.

    "Sent." says nothing by itself, so the record of a call with effects ends with that call.
    """
    text, trust, sources = clip(storable(result.text), MAX_STORED_TOKENS), result.trust, []
    if result.status == "ok" and text.strip() and situation.keeps_output:
        episode, stores = situation.trace.episode, situation.stores
        record = Record(
            id=f"{episode}:tool:{step}",
            text=f"{text}\n(The call: {clip(storable(str(call)), CALL_TOKENS)})"
            if has_effects and call.arguments
            else text,
            speaker=f"{call.name} (tool)",
            time=stores.scope.now(),
            source=TOOL + call.name,
            # A tool may hand back what it was given, so in a tainted episode its output is no better than that.
            trust="untrusted" if situation.tainted else trust,
            episode=episode,
        )
        stores.records.add([record])
        stores.attachments.add_pictures(record.id, result.pictures)
        sources.append(record.id)
    short = clip(text, situation.result_tokens)
    shown = fence(short, trust) if text.strip() else "Done, with no output."
    if short != text:
        shown += "".join(map(left_out, sources))
        situation.log.warn(f"The output of {call.name} was long, so the model was shown only part of it.")
    pictured = tuple(sources) if result.pictures else ()
    return ToolResult(text=shown, status=result.status, trust=trust, sources=tuple(sources), pictured=pictured)


def _update_conflict(
    conflicts: Conflicts, tool: Tool, expected: Expectation, miss: ToolResult | None, message: Record
) -> None:
    """A result that misses its expectation opens a conflict. The tool's next result that meets it resolves that."""
    if miss is None:
        conflicts.resolve(TOOL + tool.name)
        return
    what = {"ok": "its output did not", "unknown": "it gave no answer in time"}.get(miss.status, "it failed")
    text = f"The last call of {tool.name} missed. The expectation was that {expected.text}, but {what}."
    conflicts.open(TOOL + tool.name, tool.name, text, [message.id])
