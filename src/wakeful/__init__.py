"""A lasting, inspectable mind for LLM agents. The names in `__all__` and `wakeful.testing` are the public interface."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from wakeful.app.adapters import create_graph
    from wakeful.app.mind import Mind
    from wakeful.cognition.approvals import Approval
    from wakeful.cognition.attention import Bid
    from wakeful.cognition.calls import Action
    from wakeful.cognition.checks import BulletCheck, JsonCheck, JudgedCheck, LengthCheck, PatternCheck, TextCheck
    from wakeful.cognition.errors import (
        BudgetExceeded,
        InputTooLarge,
        InvalidInput,
        ModelError,
        NotFound,
        SettingsError,
        StoreError,
        ThreadBusy,
        WakefulError,
    )
    from wakeful.cognition.ledger import Fact
    from wakeful.cognition.records import Hit, Record
    from wakeful.cognition.replies import Reply, Revised, Token
    from wakeful.cognition.rules import Rule, Violation
    from wakeful.cognition.skills import Skill
    from wakeful.cognition.sleep import SleepReport
    from wakeful.cognition.trace import Trace
    from wakeful.graphs.view import View

__version__ = "0.1.0"

__all__ = [
    "Action",
    "Approval",
    "Bid",
    "BudgetExceeded",
    "BulletCheck",
    "Fact",
    "Hit",
    "InputTooLarge",
    "InvalidInput",
    "JsonCheck",
    "JudgedCheck",
    "LengthCheck",
    "Mind",
    "ModelError",
    "NotFound",
    "PatternCheck",
    "Record",
    "Reply",
    "Revised",
    "Rule",
    "SettingsError",
    "Skill",
    "SleepReport",
    "StoreError",
    "TextCheck",
    "ThreadBusy",
    "Token",
    "Trace",
    "View",
    "Violation",
    "WakefulError",
    "create_graph",
]

# LangGraph and Chroma take seconds to import, so each name is loaded when it is first used.
_MODULES = {
    "app.adapters": ("create_graph",),
    "app.mind": ("Mind",),
    "cognition.approvals": ("Approval",),
    "cognition.attention": ("Bid",),
    "cognition.calls": ("Action",),
    "cognition.checks": ("BulletCheck", "JsonCheck", "JudgedCheck", "LengthCheck", "PatternCheck", "TextCheck"),
    "cognition.errors": (
        "BudgetExceeded",
        "InputTooLarge",
        "InvalidInput",
        "ModelError",
        "NotFound",
        "SettingsError",
        "StoreError",
        "ThreadBusy",
        "WakefulError",
    ),
    "cognition.ledger": ("Fact",),
    "cognition.records": ("Hit", "Record"),
    "cognition.replies": ("Reply", "Revised", "Token"),
    "cognition.rules": ("Rule", "Violation"),
    "cognition.skills": ("Skill",),
    "cognition.sleep": ("SleepReport",),
    "cognition.trace": ("Trace",),
    "graphs.view": ("View",),
}


def __getattr__(name: str) -> Any:
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
