"""Packs traces for storage: compressed JSON, in which records and shared blocks are replaced by references."""

import json
import re
import zlib
from collections.abc import Sequence
from typing import Any

from pydantic_core import to_json

from wakeful.cognition.types.trace import Trace
from wakeful.memory.db.digests import digest
from wakeful.memory.db.schema import blocks, records
from wakeful.memory.db.scope import Scope

# JSON never holds a raw control character, so these marks cannot be confused with content.
_RECORD = re.compile("\x01(\\d+)([\x02\x05])")
_BLOCK = re.compile("\x03(\\w+)\x04")
_FIELDS = {"\x02": "text", "\x05": "id"}
_SHORTEST = 20  # longer than any reference, so that no text is ever found inside one
_COMMON = (
    b'"rules":[],"tools":[],"drafts":[{"text":"","verdicts":[]}],"self_state":{"focus":"librarian","load":0.,'
    b'"uncertainty":0.,"prediction_error":0.0,"limitations":[],"conflicts":0,"budget_left":1.0,"disagreement":0.0,'
    b'"thoughts":[]},"dissent":[],"tainted":false,"reply":"","outcome":"answered","stop_reason":"answered"}'
    b'{"calls":[{"role":"act","model":"","prompt":[{"role":"system","text":"","response":{"role":"ai","error":null,'
    b'"input_tokens":,"output_tokens":}],"warnings":[],"episode":"","thread":"main","time":"20","message":"",'
    b'"kind":"message","path":["sense","appraise","attend","act","validate","consolidate"],"passes":[{"entries":['
    b'"specialist":"perception"},"score":1.0,"won":true,"reason":"the user\'s message does not compete"},"failures":{}'
    b'{"bid":{"text":"","salience":0.,"urgency":0.0,"conflict":0.0,"relevance":1.0,"kind":"memory","trust":"user",'
    b'"time":"20","speaker":"user","sources":[""],"background":false,'
    b'"is_excerpt":false,"age":0,"specialist":"librarian"'
    b'},"score":0.,"won":false,"reason":"the workspace is full"},"trust":"agent","speaker":"assistant",'
    b'"specialist":"working_memory","reason":"already in the workspace","below the ignition threshold","place 1 of 16"'
    b"Notes for you, which the user cannot see:\\nNow: (UTC)\\nProfile (subject, attribute: value):\\n- user, (since 20"
    b"Preferences, to apply if they bear on the message:\\nRecalled:\\n- [Mon 20, user] , assistant] "
    b"The user's message:"
    b"The conversation began earlier than is shown above. The rest is in memory."
)
"""zlib's preset dictionary, which takes 30% off a trace. Stored traces need these very bytes: never edit it."""


class TracePacker:
    def __init__(self, scope: Scope) -> None:
        self._scope = scope

    def pack(self, trace: Trace, quoted: Sequence[str]) -> bytes:
        text = trace.model_dump_json()
        calls = [call for call in trace.calls if call.prompt]  # an erasure leaves calls without one
        shared = {_escaped(call.prompt[0].text) for call in calls} | {to_json(call.tools).decode() for call in calls}
        named = {digest(block, 8): block for block in shared}
        self._scope.add(blocks, *({"digest": name, "text": block} for name, block in named.items()))
        references = {block: f"\x03{name}\x04" for name, block in named.items()}
        for record in self._scope.db.rows(self._scope.select(records).where(self._scope.among(records.c.id, quoted))):
            if len(record.text) <= len(text):
                references[_escaped(record.text)] = f"\x01{record.seq}\x02"
            references[_escaped(record.id)] = f"\x01{record.seq}\x05"
        for original in sorted(references, key=len, reverse=True):
            if len(original) >= _SHORTEST:
                text = text.replace(original, references[original])
        packer = zlib.compressobj(9, zdict=_COMMON)
        return packer.compress(text.encode()) + packer.flush()

    def unpack(self, packed: bytes) -> Trace:
        text = _inflated(packed).decode()
        quoted = self._records_in(text)
        query = self._scope.select(blocks).where(blocks.c.digest.in_(set(_BLOCK.findall(text))))
        shared = {row.digest: row.text for row in self._scope.db.rows(query)}
        text = _RECORD.sub(lambda mark: _escaped(getattr(quoted[int(mark[1])], _FIELDS[mark[2]])), text)
        return Trace.model_validate_json(_BLOCK.sub(lambda mark: shared[mark[1]], text))

    def unpack_or_none(self, packed: bytes) -> Trace | None:
        """None if the trace is damaged, or refers to a record or block that is gone."""
        try:
            return self.unpack(packed)
        except (zlib.error, KeyError, ValueError):
            return None

    def quoted(self, packed: bytes) -> list[str]:
        """The ids of the records that a packed trace refers to."""
        return sorted(record.id for record in self._records_in(_inflated(packed).decode()).values())

    def _records_in(self, text: str) -> dict[int, Any]:
        query = self._scope.lookup(records.c.seq, (int(seq) for seq, _ in _RECORD.findall(text)))
        return {row.seq: row for row in self._scope.db.rows(query)}


def skim_trace(packed: bytes) -> tuple[set[int], Any]:
    """The `seq` of each record that a packed trace refers to, and the rest of it as JSON. It reads no record."""
    text = _inflated(packed).decode()
    return {int(seq) for seq, _ in _RECORD.findall(text)}, json.loads(_BLOCK.sub("[]", _RECORD.sub(" ", text)))


def blocks_named(packed: bytes, digests: set[str]) -> set[str]:
    """Those of the shared blocks that a trace may need."""
    try:
        text = _inflated(packed)
    except zlib.error:
        return set()
    return {name for name in digests if name.encode() in text}


def _inflated(packed: bytes) -> bytes:
    """It also reads a trace that was compressed with no dictionary."""
    unpacker = zlib.decompressobj(zdict=_COMMON)
    text = unpacker.decompress(packed)
    if not unpacker.eof:
        raise zlib.error("it is cut short")
    return text


def _escaped(text: str) -> str:
    return to_json(text).decode()[1:-1]
