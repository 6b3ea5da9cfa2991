"""What a reader is told: the validated options of `mind.imports.add`, and whose import it is."""

from datetime import UTC, tzinfo
from typing import Literal

from pydantic import InstanceOf, field_validator

from wakeful.cognition.types.frozen import Frozen
from wakeful.cognition.types.trust import Trust
from wakeful.memory.importers.advice import Wording

DateOrder = Literal["dmy", "mdy", "ymd"]


class Options(Frozen):
    me: tuple[str, ...] = ()
    trust: Trust | None = None
    format: str | None = None
    encoding: str = "utf-8-sig"
    date_order: DateOrder | None = None
    text_column: str | None = None
    speaker_column: str | None = None
    time_column: str | None = None
    thread_column: str | None = None
    direct_messages: bool = False
    wording: Wording = "python"
    user: str = ""
    zone: InstanceOf[tzinfo] = UTC

    @field_validator("me", mode="before")
    @classmethod
    def _one_or_many(cls, me: object) -> object:
        return (me,) if isinstance(me, str) else me

    @field_validator("encoding")
    @classmethod
    def _is_known(cls, encoding: str) -> str:
        try:
            "a".encode(encoding)
        except (LookupError, ValueError) as error:
            raise ValueError(f"{encoding!r} is unknown; common ones are cp1252, utf-16 and shift_jis") from error
        return "utf-8-sig" if encoding.lower() in ("utf-8", "utf8") else encoding
