"""Redacts the traces, journal entries and approvals of the episodes that saw erased text."""

import json
import math
from collections.abc import Collection
from typing import Any

from sqlalchemy import bindparam

from wakeful.cognition.language.words import flat
from wakeful.cognition.types.erasure import ERASED, EVERYTHING
from wakeful.cognition.types.json_values import strings
from wakeful.cognition.types.records import CONVERSATION, EDITED, NOTICE, REPLACED
from wakeful.cognition.types.trace import Pass, Trace
from wakeful.memory.db.schema import approvals, blocks, episodes, instructions, journal, plans
from wakeful.memory.erasure.sweep import HEAD, Sweep
from wakeful.memory.stores.episodes import drop_unused_instructions, reply_id
from wakeful.memory.stores.traces import TracePacker, blocks_named, skim_trace

WARNING = "Something that this episode was shown has been erased, and with it the prompts, drafts and tool calls."
_CANCELLED = {"outcome": "cancelled", "sources": []}


class EpisodeRedactor:
    """Run this before the records are deleted, since a trace cannot be unpacked without them."""

    def __init__(self, sweep: Sweep) -> None:
        self._sweep = sweep
        self._packer = TracePacker(sweep.scope)
        self._ids = {record.id for record in sweep.records.values()}
        self._blocks = {row.digest for row in sweep.rows(blocks) if sweep.phrase.is_in(_unescaped(row.text))}
        self._instructions = {row.digest for row in sweep.rows(instructions) if sweep.phrase.is_in(row.text)}
        self._heads: dict[str | None, dict[int, str]] = {}
        for seq, record in sweep.records.items():
            if record.source in (CONVERSATION, EDITED, NOTICE, REPLACED) and (head := flat(record.text)[:HEAD]):
                self._heads.setdefault(record.thread, {})[seq] = head

    def redact(self) -> None:
        sweep, touched, redacted = self._sweep, set(), []
        for row in sweep.rows(episodes):
            # What a running turn has seen is not stored yet, so it may have seen anything.
            is_running = not row.finished and (sweep.records or sweep.taken) and sweep.stores.is_busy(row.thread)
            if sweep.phrase is EVERYTHING and row.finished:  # the whole row is about to go
                sweep.counts["trace"] += bool(row.trace)
            elif is_running or self._has_seen(row):
                touched.add(row.id)
                redacted.append(self._redacted_episode(row))
        each = sweep.scope.update(episodes).where(episodes.c.seq == bindparam("which"))
        sweep.later(sweep.scope.db.write, each, redacted)
        sweep.delete(blocks.c.digest, self._blocks)
        sweep.delete(instructions.c.digest, self._instructions)
        sweep.later(drop_unused_instructions, sweep.scope)
        sweep.delete(plans.c.episode, touched)
        self._blank_journal(touched)
        self._blank_approvals(touched)

    def _has_seen(self, row: Any) -> bool:
        sweep = self._sweep
        if row.message in self._ids or reply_id(row.id) in self._ids or row.instructions in self._instructions:
            return True
        if row.thread in sweep.threads:
            return True
        quoted, trace = skim_trace(row.trace) if row.trace else (set(), None)
        planned = [] if row.finished else [plan.model_dump() for plan in sweep.stores.journal.plans(row.id)]
        texts = list(strings([trace, row.reply, planned]))
        whole = flat(" ".join(texts))
        return (
            not (quoted.isdisjoint(sweep.records) and self._ids.isdisjoint(texts))
            or bool(self._blocks and row.trace and blocks_named(row.trace, self._blocks))
            or bool(sweep.phrase.whole.search(whole))
            or self._had_as_history(row, whole)
            or self._shows_an_item(whole)
        )

    def _shows_an_item(self, whole: str) -> bool:
        return any(all(part in whole for part in parts) for parts in self._sweep.snippets)

    def _had_as_history(self, row: Any, whole: str) -> bool:
        """Whether an erased record was in the prompt's history. History has no ids, so this matches text."""
        found = [seq for seq, head in self._heads.get(row.thread, {}).items() if head in whole]
        return bool(found) and min(found) < self._sweep.stores.records.seqs([row.message]).get(row.message, math.inf)

    def _redacted_episode(self, row: Any) -> dict[str, object]:
        sweep = self._sweep
        changes = {name: getattr(row, name) for name in ("question", "instructions", "message", "reply", "trace")}
        changes |= {"which": row.seq, "finished": True, "thread": self._thread(row.thread)}
        if row.message in self._ids:
            changes |= {"question": None, "instructions": None}
            if row.message not in (sweep.records[seq].id for seq in sweep.trimmed):
                changes["message"] = None
        if row.reply:
            sources = [id_ for id_ in row.reply["sources"] if id_ not in self._ids]
            changes["reply"] = {"outcome": row.reply["outcome"], "sources": sources}
        elif not row.finished:
            changes["reply"] = _CANCELLED
            sweep.report("unfinished turn", row.id, f"in thread {row.thread}")
            sweep.later(sweep.stores.rules.end_turn, row.id)
        if row.trace:
            changes["trace"] = self._packer.pack(self._redacted_trace(self._packer.unpack(row.trace), row), [])
            sweep.counts["trace"] += 1
        return changes

    def _redacted_trace(self, trace: Trace, row: Any) -> Trace:
        """The trace with only its path, its token counts, and the text of records that are not erased."""
        is_in = self._sweep.phrase.is_in
        passes = [
            Pass(
                entries=tuple(
                    entry
                    for entry in one.entries
                    if entry.bid.specialist == "librarian"
                    and self._ids.isdisjoint(entry.bid.sources)
                    and not is_in(entry.bid.text)
                ),
                failures={},
            )
            for one in trace.passes
        ]
        blank = {"prompt": (), "tools": (), "response": None, "error": None, "unfinished": ""}
        return Trace(
            **trace.model_dump(include={"episode", "kind", "time", "path", "tainted"}),
            thread=self._thread(trace.thread),
            message=ERASED if row.message in self._ids or is_in(trace.message) else trace.message,
            passes=passes,
            calls=[call.model_copy(update=blank) for call in trace.calls],
            self_state=trace.self_state.model_copy(update={"thoughts": ()}),
            warnings=[WARNING],
            reply=ERASED if reply_id(row.id) in self._ids or is_in(trace.reply) else trace.reply,
            outcome=trace.outcome if row.finished else "cancelled",
            stop_reason=trace.stop_reason if row.finished else "cancelled",
        )

    def _blank_journal(self, touched: Collection[str]) -> None:
        """An entry keeps its key and status, so that its call is never run again."""
        sweep = self._sweep
        for row in sweep.rows(journal):
            result = row.result and {"text": ERASED, "status": row.result["status"]}
            has_text = row.arguments or row.result != result
            if has_text and (row.episode in touched or sweep.phrase.is_in(row.arguments, row.result, row.expected)):
                sweep.change(journal, row.id, arguments={}, result=result, expected=None)
                sweep.counts["journal entry"] += 1

    def _blank_approvals(self, touched: Collection[str]) -> None:
        sweep = self._sweep
        for row in sweep.rows(approvals):
            # A relayed proposal has no trace to tell what it names, so its own text is searched.
            whole = flat(" ".join(strings([row.reason, row.arguments])))
            has_seen = row.episode in touched if row.episode else self._shows_an_item(whole)
            if row.reason != ERASED and (has_seen or sweep.phrase.is_in(row.arguments)):
                status = "rejected" if row.status == "pending" else row.status
                blank = {"arguments": {}, "reason": ERASED, "thread": self._thread(row.thread)}
                sweep.change(approvals, row.id, status=status, **blank)
                sweep.counts["approval"] += 1

    def _thread(self, name: str) -> str:
        return ERASED if name in self._sweep.threads or self._sweep.phrase is EVERYTHING else name


def _unescaped(block: str) -> str:
    """A system message, which may end in a host's own words. The other blocks are lists of tools."""
    return "" if block.startswith("[") else str(json.loads(f'"{block}"'))
