"""The checks on how a reply looks: its formatting, letter case, emoji and characters."""

import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, Literal

import regex
from pydantic import Field

from wakeful.cognition.types.frozen import Frozen

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

Style = Literal[
    "emoji", "markdown", "headings", "bold", "tables", "numbered lists", "code blocks", "capitals", "small letters"
]
_TOKENS = {
    "headings": {"heading_open"},
    "bold": {"strong_open"},
    "tables": {"table_open"},
    "numbered lists": {"ordered_list_open"},
    "code blocks": {"fence"},
    # People number the lines of plain text too.
    "markdown": {"heading_open", "strong_open", "table_open", "fence", "em_open", "code_inline", "link_open", "image"}
    | {"blockquote_open", "bullet_list_open"},
}
_LETTERS = {
    "emoji": regex.compile(r"\p{Emoji_Presentation}|\p{Emoji}\uFE0F|(?![©®™‼⁉←-⇿■-◿])\p{Extended_Pictographic}"),
    "capitals": regex.compile(r"\p{Lu}"),
    "small letters": regex.compile(r"(?!ß)\p{Ll}"),
}
_VERBATIM = re.compile(r"```.*?```|`[^`\n]+`|https?://\S+", re.DOTALL)
"""Code and addresses cannot be reworded, so only emoji are looked for in them."""


class StyleCheck(Frozen):
    """The reply must do without emoji, a kind of formatting, or one letter case."""

    kind: Literal["style"] = "style"
    without: Style

    def describe(self) -> str:
        return f"no {self.without}"

    def problem(self, draft: str) -> str | None:
        if self.without in _TOKENS:
            return None if _TOKENS[self.without].isdisjoint(_markup(draft)) else f"it has {self.without}"
        found = _LETTERS[self.without].search(draft if self.without == "emoji" else _VERBATIM.sub("", draft))
        return f'it has {self.without}, such as "{found[0]}"' if found else None


class CharacterCheck(Frozen):
    """The reply must not have any of these characters or runs of them, outside code and web addresses."""

    kind: Literal["characters"] = "characters"
    banned: tuple[str, ...] = Field(min_length=1)

    def describe(self) -> str:
        return "no " + " or ".join(f'"{each}"' for each in self.banned)

    def problem(self, draft: str) -> str | None:
        prose = _VERBATIM.sub("", draft)
        return next((f'it has "{each}"' for each in self.banned if each and each in prose), None)


def _markup(text: str) -> Iterator[str]:
    for token in _parser().parse(text):
        yield from (each.type for each in [token, *(token.children or ())])


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt().enable("table")
