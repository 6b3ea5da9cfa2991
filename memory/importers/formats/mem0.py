"""mem0's memories, as `get_all` returns them. A model wrote them, so they have the agent's trust."""

import json
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from wakeful.cognition.types.metadata import accept_metadata
from wakeful.memory.importers.advice import Advice
from wakeful.memory.importers.files import File
from wakeful.memory.importers.formats.json_rows import cells_of
from wakeful.memory.importers.formats.json_stream import ExportModel, Time, keys_in, pieces
from wakeful.memory.importers.formats.rows import TextIds
from wakeful.memory.importers.items import FileWarning, Found, Item, Unreadable, guarded, identify, left_out
from wakeful.memory.importers.options import Options
from wakeful.memory.importers.trust import name_key, own_names

_LISTS = [("*",), ("results", "*"), ("memories", "*")]
_KEPT = ("user_id", "agent_id", "app_id", "run_id", "actor_id", "categories", "updated_at", "expiration_date")
"""These join the memory's own metadata."""


class _Memory(ExportModel):
    id: str = ""
    memory: str = ""
    user_id: str = ""
    created_at: Time = None
    metadata: dict[str, Any] | None = None


def matches(file: File, options: Options) -> bool:
    keys = keys_in(file, options)
    return "memory" in keys and bool(keys & {"user_id", "agent_id", "run_id", "hash"} or {"id", "created_at"} <= keys)


def read(file: File, options: Options) -> Found:
    users, former_ids, number = _users(file, options), TextIds(options), 0
    for path, value in pieces(file, options.encoding, _LISTS):
        if path in _LISTS:
            number += 1
            former_id, _ = former_ids.identify(dict(cells_of(value)), "ymd")  # release 0086772 read it as a table
            yield from guarded(f"memory {number}", _memory(value, f"memory {number}", users, former_id))
        elif value and path == ("next",):
            yield FileWarning("it is one page of several: export the others too")
        elif value and path not in (("count",), ("previous",)):
            yield left_out(".".join(path), "of mem0's export, only the memories are read")


def _users(file: File, options: Options) -> set[str]:
    """Whose memories to take. One person's mind must not be given those of an app's other users."""
    counts = Counter(filter(None, _user_ids(file, options.encoding)))
    if len(counts) < 2:
        return set(counts)
    if own := {user for user in counts if name_key(user) in own_names(options)}:
        return own
    advice = Advice("me", tuple(user for user, _ in counts.most_common()))
    raise Unreadable(f"it has the memories of {len(counts):,} users. To say which is you", advice)


def _user_ids(file: File, encoding: str) -> Iterator[str]:
    with suppress(Unreadable):  # reading the memories reports it
        for path, value in pieces(file, encoding, _LISTS):
            if path in _LISTS and isinstance(value, dict):
                yield str(value.get("user_id") or "")


def _memory(given: Any, place: str, users: set[str], former_id: str | None) -> Found:
    memory = _Memory.model_validate(given)
    if memory.user_id and memory.user_id not in users:
        yield left_out(place, "it is another user's")
        return
    if not memory.memory.strip():
        raise Unreadable("it has no text")
    about = {key: given[key] for key in _KEPT if given.get(key)} | (memory.metadata or {})
    yield Item(
        id=identify("mem0", memory.id, memory.memory),
        former_id=former_id,
        text=memory.memory,
        thread=f"mem0:{memory.id}",
        time=memory.created_at,
        speaker="mem0",
        aliases=(memory.user_id,),
        trust="agent",
        versioned_by="thread" if memory.id else None,
        metadata=accept_metadata(json.loads(json.dumps(about, default=float))),  # ijson gives fractions as Decimal
    )
