"""`docs/limits.md` states the limits that the code has."""

import re
from functools import reduce
from pkgutil import resolve_name

import pytest

from support.processes import ROOT
from wakeful.app.settings import Settings

LINES = (ROOT / "docs/limits.md").read_text(encoding="utf-8").splitlines()
ROWS = [[cell.strip() for cell in line.split("|")[1:-1]] for line in LINES if line.startswith("| ")]
DEFAULTS = [(setting, limit) for _, limit, *_ in ROWS for setting in re.findall(r"\(`([\w.]+)`\)", limit)]
CONSTANTS = {
    "a message, record": "cognition.types.limits:MAX_TEXT_BYTES",
    "a name of": "cognition.types.limits:MAX_NAME_CHARACTERS",
    "a rule, goal": " ".join(f"memory.stores.{kind}:MAX_CHARACTERS" for kind in ("rules", "goals", "tasks", "facts")),
    "a reminder": "memory.stores.timers:MAX_CHARACTERS",
    "a time in": "cognition.language.times:_MAX_CHARACTERS",
    "a record's metadata": "cognition.types.metadata:MAX_BYTES,MAX_DEPTH",
    "a metadata filter": "cognition.types.metadata:MAX_FILTER_KEYS,MAX_FILTER_VALUES",
    "attachments": "cognition.types.attachments:MAX_ATTACHMENTS,MAX_FILE_BYTES memory.importers.pictures:MAX_PIXELS",
    "a timer's": "cognition.types.recurrence:MAX_COUNT cognition.types.schedules:LONGEST_INTERVAL.days",
    "a user's own": "memory.stores.connections:MOST",
    "a rule's pattern": "cognition.types.patterns:MAX_REPEATS",
    "hits": "memory.memory:MAX_HITS memory.stores.episode_log:MAX_EPISODES",
    "a query": "cognition.language.query:MAX_CHARACTERS",
    "a picture": "memory.importers.pictures:LONGEST_SIDE,MAX_BYTES",
    "a tool's result": "graphs.cycle.history:RESULT_TOKENS",
    "a message that states": "cognition.language.preferences:MAX_SENTENCES",
    "a connected": "cognition.types.appointments:HORIZON.days",
    "events": "graphs.specialists.events:MOST_EVENTS",
    "one sleep": "graphs.sleep.nodes:BATCH_TOKENS",
    "one text": "memory.importers.writer:PART_CHARACTERS",
    "a message that gives": "cognition.language.instructions:MAX_MESSAGE",
    "a record's vectors": "memory.recall.embedders:MAX_CHUNKS",
    "attached documents": "graphs.cycle.attachments:MAX_DOCUMENT_TOKENS",
    "a mail from": "memory.importers.live_mail:MAX_BYTES",
    "a history": "app.service.openai.history:MAX_EXCHANGES",
    "a pattern's": "cognition.types.patterns:PATTERN_SECONDS",
    "a call to": "memory.recall.embedding:TIMEOUT_SECONDS",
    "a call's": "cognition.types.limits:MAX_TEXT_BYTES,MAX_NESTING",
    "a stored": "tools.executor:MAX_STORED_TOKENS",
    "the output": "tools.builtin.programs:MAX_OUTPUT",
    "a fetch": "tools.fetcher:MAX_REDIRECTS",
    "a proposal's": "cognition.types.approvals:PROPOSAL_LIFE.days",
    "a ZIP": "memory.importers.archives:MAX_EXPANSION,ALWAYS_ALLOWED_BYTES,MAX_BYTES,MAX_MEMBERS",
    "ZIPs": "memory.importers.archives:MAX_DEPTH memory.importers.reader:MAX_DEPTH",
    "one note": "memory.importers.files:MAX_WHOLE_BYTES",
    "a document": "memory.importers.reader:MAX_ATTACHED_BYTES",
    "a header": "memory.importers.formats.mime:MAX_HEADER_CHARACTERS",
    "a calendar": "memory.importers.ics:MAX_BYTES,MOST_A_DAY",
    "a sheet": "memory.importers.formats.sheets:MAX_CELLS",
    "JSON": "cognition.types.limits:MAX_NESTING",
    "a web page": "memory.importers.formats.markup:MAX_DEPTH",
    "a line": "memory.maintenance.dump_reader:MAX_LINE_BYTES",
    "a user's turns": "app.service.lifespan:MAX_TURNS app.service.live:MAX_LISTENERS",
    "for a thread": "graphs.leases:MAX_WAIT_SECONDS",
    "for the store's": "memory.db.sqlite:BUSY_SECONDS memory.db.postgres:BUSY_SECONDS",
    "for a statement": "memory.db.postgres:ANSWER_SECONDS",
}
UNITS = {" MB": 10**6, " megapixels": 10**6, " GB": 10**9}


def numbers(cell, units):
    found = re.findall(r"(\d[\d,]*)( \w+)?", cell)
    return {int(digits.replace(",", "")) * units.get(unit, 1) for digits, unit in found}


@pytest.mark.parametrize("start", CONSTANTS)
def test_a_row_has_its_constants(start):
    (limit,) = [limit for what, limit, *_ in ROWS if re.match(rf"{start}\b", what)]
    for module, names in (place.split(":") for place in CONSTANTS[start].split()):
        assert {resolve_name(f"wakeful.{module}:{name}") for name in names.split(",")} <= numbers(limit, UNITS)


@pytest.mark.parametrize(("setting", "limit"), DEFAULTS)
def test_a_row_has_its_settings_default(setting, limit):
    assert reduce(getattr, setting.split("."), Settings()) in numbers(limit, {})
