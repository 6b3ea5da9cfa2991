"""Suggests an import option, spelled for Python, the command line, the HTTP API or the console."""

import json
import shlex
from dataclasses import dataclass
from typing import Literal
from urllib.parse import quote

from wakeful.cognition.types.limits import storable

Wording = Literal["python", "cli", "http", "console"]
MAX_VALUES = 8


@dataclass(frozen=True)
class Advice:
    option: str
    """As Python names it."""
    values: tuple[str, ...] = ()
    """Those to choose from. A switch has none."""
    alone: bool = False
    """The file must be imported by itself, since the option would be wrong for the others."""


@dataclass(frozen=True)
class Adviser:
    wording: Wording
    is_stored: bool
    """Whether any of its records are in the store."""

    def on_skip(self, reason: str, advice: Advice | None) -> str:
        return f"{reason}: import it{' by itself' * advice.alone} with {self._spelled(advice)}" if advice else reason

    def on_warning(self, warning: str, advice: Advice | None) -> str:
        """What is stored is never changed, so the option helps only after an undo."""
        if not (advice and self.is_stored):
            return self.on_skip(warning, advice)
        return f"{warning}: undo the import, and import it{' by itself' * advice.alone} with {self._spelled(advice)}"

    def _spelled(self, advice: Advice) -> str:
        option, values = advice.option, [storable(value) for value in advice.values[:MAX_VALUES]]
        quoted = " or ".join(json.dumps(value, ensure_ascii=False) for value in values)
        match self.wording:
            case "python":
                return f"{option}={quoted or True}"
            case "cli":
                return f"--{option.replace('_', '-')} {' or '.join(map(shlex.quote, values))}".strip()
            case "http":
                return f"{option}={' or '.join(map(quote, values)) or 'true'} in the query"
            case "console":
                label = "Your name in it" if option == "me" else option.replace("_", " ").capitalize()
                return f"“{label}” set to {quoted}" if values else f"“{label}” ticked"
