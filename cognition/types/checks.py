"""The typed checks that a rule is made of. Each can say what is wrong with a draft."""

import html
import json
import re
import unicodedata
from collections.abc import Callable, Sequence, Sized
from typing import Annotated, Any, Literal, Self
from urllib.parse import unquote

from pydantic import Field, field_validator

from wakeful.cognition.language.words import CJK, fold, plural_ending, sentences
from wakeful.cognition.types.errors import explain
from wakeful.cognition.types.frozen import Frozen
from wakeful.cognition.types.patterns import accept_pattern, first_match, too_slow
from wakeful.cognition.types.schemas import accept_schema, schema_problem
from wakeful.cognition.types.style import CharacterCheck, StyleCheck

_WORD_OR_MARK = re.compile(rf"[{CJK}]|[^\s{CJK}—]+")
_BULLET = re.compile(r"^[ \t]*(?:[-*+–][ \t]+|[•◦▪‣][ \t]*)\S", re.MULTILINE)
_CODE_BLOCK = re.compile(r"```(\w*)\n(.*?)```", re.DOTALL)
_PIECES: dict[str, Callable[[str], Sized]] = {
    "words": lambda draft: [piece for piece in _WORD_OR_MARK.findall(draft) if any(map(str.isalnum, piece))],
    "sentences": sentences,
    "characters": str,
}


class LengthCheck(Frozen):
    """A bound on the number of words, sentences or characters."""

    kind: Literal["length"] = "length"
    unit: Literal["words", "sentences", "characters"] = "words"
    bound: Literal["at most", "at least"] = "at most"
    count: int = Field(ge=1)

    def describe(self) -> str:
        return f"{self.bound} {self.count} {self.unit.removesuffix('s') if self.count == 1 else self.unit}"

    def problem(self, draft: str) -> str | None:
        found = len(_PIECES[self.unit](draft))
        kept = found <= self.count if self.bound == "at most" else found >= self.count
        return None if kept else f"it has {found} {self.unit}, and must have {self.bound} {self.count}"


class JsonCheck(Frozen):
    """The reply must be JSON, optionally of a schema, or must not be."""

    kind: Literal["json"] = "json"
    required: bool = True
    json_schema: dict[str, Any] | None = None

    @field_validator("json_schema")
    @classmethod
    def _is_a_schema(cls, schema: dict[str, Any] | None) -> dict[str, Any] | None:
        return schema and accept_schema(schema)

    @classmethod
    def with_keys(cls, keys: Sequence[str]) -> Self:
        return cls(json_schema={"type": "object", "required": list(dict.fromkeys(keys))} if keys else None)

    def describe(self) -> str:
        schema = f" of the schema {json.dumps(self.json_schema)}" if self.json_schema else ""
        return f"only JSON{schema}" if self.required else "no JSON"

    def unfenced(self, draft: str) -> str:
        """The JSON alone, if that passes and the draft is only a code fence around it."""
        block = _CODE_BLOCK.fullmatch(draft)
        return block[2].strip() if self.required and block and not self.problem(block[2]) else draft

    def problem(self, draft: str) -> str | None:
        if not self.required:
            found = any(map(_is_json_document, [draft, *(body for _, body in _CODE_BLOCK.findall(draft))]))
            return "it is or holds JSON" if found else None
        try:
            value = json.loads(draft, parse_constant=int)  # int() rejects NaN and Infinity, as JSON does
        except (ValueError, RecursionError) as error:
            return f"it must be JSON alone, with no code fence or other text ({explain(error)})"
        return schema_problem(value, self.json_schema) if self.json_schema else None


class TextCheck(Frozen):
    """The reply must contain a word or phrase, or must not. Case, accents and spacing are ignored."""

    kind: Literal["text"] = "text"
    text: str = Field(pattern=r"\S")
    required: bool

    def describe(self) -> str:
        return f'{"contains" if self.required else "never contains"} "{self.text}"'

    def problem(self, draft: str) -> str | None:
        readings = [draft] if self.required else [draft, _decoded(draft)]
        if any(self._pattern().search(_as_read(reading)) for reading in readings) == self.required:
            return None
        return f'it {"lacks" if self.required else "contains"} "{self.text}"'

    def may_begin_in(self, start: str) -> bool:
        """Whether `start` ends in the beginning of the phrase, so that more text could complete it."""
        return any(_ends_inside(self._pattern().pattern, _as_read(reading)) for reading in (start, _decoded(start)))

    def _pattern(self) -> re.Pattern[str]:
        text = _as_read(self.text).strip()
        body = r"[\s_-]*".join(map(re.escape, re.split(r"(?<=\w)[\s_-]+(?=\w)", text)))
        before = r"(?<![a-z0-9])" if re.match("[a-z0-9]", text) else ""
        ending = "" if self.required else f"(?:{plural_ending(text)})?"
        after = rf"{ending}(?![a-z])" if re.match("[a-z]", text[-1:]) else r"(?!\d)" if text[-1:].isdigit() else ""
        return re.compile(before + body + after)


class BulletCheck(Frozen):
    """The reply must have bullet points, or must not."""

    kind: Literal["bullets"] = "bullets"
    required: bool

    def describe(self) -> str:
        return "bullet points" if self.required else "no bullet points"

    def problem(self, draft: str) -> str | None:
        if bool(_BULLET.search(_CODE_BLOCK.sub("", draft))) == self.required:
            return None
        return "it has no bullet points" if self.required else "it has bullet points"


class PatternCheck(Frozen):
    """A regular expression must be found in the reply, or must not."""

    kind: Literal["pattern"] = "pattern"
    pattern: str
    required: bool = True

    @field_validator("pattern")
    @classmethod
    def _compiles(cls, pattern: str) -> str:
        return accept_pattern(pattern)

    def describe(self) -> str:
        return f"{'matches' if self.required else 'never matches'} /{self.pattern}/"

    def problem(self, draft: str) -> str | None:
        try:
            if (first_match(self.pattern, draft) is not None) == self.required:
                return None
        except TimeoutError:
            return too_slow(self.pattern)
        return f"it {'does not match' if self.required else 'matches'} /{self.pattern}/"

    def may_begin_in(self, start: str) -> bool:
        """Whether more text could complete a match."""
        return _ends_inside(self.pattern, start)


class JudgedCheck(Frozen):
    """Only a model can tell whether the rule was kept."""

    kind: Literal["judged"] = "judged"
    text: str = ""
    """What is to be judged, if that is only a part of the rule."""
    secret: bool = False
    """The rule guards something that must not be revealed."""

    def describe(self) -> str:
        return self.text or "the rule as written"


Check = Annotated[
    LengthCheck | JsonCheck | TextCheck | BulletCheck | PatternCheck | StyleCheck | CharacterCheck | JudgedCheck,
    Field(discriminator="kind"),
]


def withholds(check: Check) -> bool:
    """Whether a draft that fails this check must never be shown."""
    if isinstance(check, JudgedCheck):
        return check.secret
    return isinstance(check, TextCheck | PatternCheck) and not check.required


def contradicts(new: Check, old: Check) -> bool:
    """Whether `new` replaces `old`: no reply could meet both, or both set the same limit."""
    match new, old:
        case LengthCheck(), LengthCheck() if new.unit == old.unit:
            most, least = (new, old) if new.bound == "at most" else (old, new)
            return new.bound == old.bound or most.count < least.count
        case JsonCheck(), JsonCheck():
            return new.required != old.required or new.json_schema is not None
        case BulletCheck(), BulletCheck():
            return new.required != old.required
        case JsonCheck(required=True) | StyleCheck(without="markdown"), BulletCheck(required=True):
            return True
        case BulletCheck(required=True), JsonCheck(required=True) | StyleCheck(without="markdown"):
            return True
        case StyleCheck(), StyleCheck():
            return {new.without, old.without} == {"capitals", "small letters"}
        case TextCheck(), TextCheck():
            return new.required != old.required and fold(new.text) == fold(old.text)
        case PatternCheck(), PatternCheck():
            return new.required != old.required and new.pattern == old.pattern
    return False


def is_same_ban(one: Check, other: Check) -> bool:
    if isinstance(one, TextCheck) and isinstance(other, TextCheck):
        return not (one.required or other.required) and fold(one.text) == fold(other.text)
    return one == other


def _ends_inside(pattern: str, text: str) -> bool:
    try:
        start = first_match(pattern, text, partial=True)
    except TimeoutError:
        return True
    return start is not None and start < len(text)


def _is_json_document(text: str) -> bool:
    try:
        return isinstance(json.loads(text), dict | list)
    except (ValueError, RecursionError):
        return False


def _as_read(text: str) -> str:
    """The text as a reader sees it: without emphasis marks, invisible characters or thousands separators."""
    visible = text if text.isascii() else "".join(c for c in text if unicodedata.category(c) != "Cf")
    return re.sub(r"(?<=\w)[*`]+(?=\w)|(?<=\d),(?=\d{3})", "", fold(visible)).replace("’", "'")


def _decoded(text: str) -> str:
    """The text without its JSON, URL and HTML escapes, and with CamelCase taken apart."""
    text = re.sub(r"(?:\\u[0-9a-fA-F]{4}|\\[nrt])+", lambda escapes: json.loads(f'"{escapes[0]}"'), text)
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])", " ", html.unescape(unquote(text)))
