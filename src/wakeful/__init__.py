"""A lasting, inspectable mind for LLM agents. The names in `__all__` and `wakeful.testing` are the public interface."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from wakeful.app.adapters import create_graph
    from wakeful.app.hosting import create_auth, create_routes
    from wakeful.app.living import Status
    from wakeful.app.middleware.hooks import MindMiddleware
    from wakeful.app.mind import Mind
    from wakeful.app.restoring import restore
    from wakeful.app.retrieval import MindRetriever, memory_tools
    from wakeful.app.service.application import create_app
    from wakeful.cognition.approvals import Approval
    from wakeful.cognition.attention import Bid
    from wakeful.cognition.calls import Action
    from wakeful.cognition.checks import BulletCheck, JsonCheck, JudgedCheck, LengthCheck, PatternCheck, TextCheck
    from wakeful.cognition.erasure import Erased, Receipt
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
    from wakeful.cognition.goals import Goal, Influence, Project, Task
    from wakeful.cognition.ledger import Fact
    from wakeful.cognition.records import Hit, Observation, Record
    from wakeful.cognition.replies import Reply, Revised, Token
    from wakeful.cognition.rules import Rule, Violation
    from wakeful.cognition.skills import Skill
    from wakeful.cognition.sleep import SleepReport
    from wakeful.cognition.thoughts import Thought
    from wakeful.cognition.timers import Notice, Timer
    from wakeful.cognition.trace import Trace
    from wakeful.graphs.view import View
    from wakeful.memory.budget import Spending
    from wakeful.memory.chronicle import EpisodeSummary, Thread
    from wakeful.memory.credentials import Key, NewKey
    from wakeful.memory.importing.report import Import, ImportedFile, ImportProgress, ImportReport, Skip
    from wakeful.memory.keeping.backups import Backup
    from wakeful.memory.keeping.checking import Problem
    from wakeful.memory.keeping.dumping import Dumped
    from wakeful.memory.keeping.keeper import Pruned
    from wakeful.memory.keeping.loading import Loaded
    from wakeful.memory.keeping.restoring import Restored
    from wakeful.memory.search.entities import Neighbour
    from wakeful.tools.sensors import Sensor

__version__ = "0.1.0"

__all__ = [
    "Action",
    "Approval",
    "Backup",
    "Bid",
    "BudgetExceeded",
    "BulletCheck",
    "Dumped",
    "EpisodeSummary",
    "Erased",
    "Fact",
    "Goal",
    "Hit",
    "Import",
    "ImportProgress",
    "ImportReport",
    "ImportedFile",
    "Influence",
    "InputTooLarge",
    "InvalidInput",
    "JsonCheck",
    "JudgedCheck",
    "Key",
    "LengthCheck",
    "Loaded",
    "Mind",
    "MindMiddleware",
    "MindRetriever",
    "ModelError",
    "Neighbour",
    "NewKey",
    "NotFound",
    "Notice",
    "Observation",
    "PatternCheck",
    "Problem",
    "Project",
    "Pruned",
    "Receipt",
    "Record",
    "Reply",
    "Restored",
    "Revised",
    "Rule",
    "Sensor",
    "SettingsError",
    "Skill",
    "Skip",
    "SleepReport",
    "Spending",
    "Status",
    "StoreError",
    "Task",
    "TextCheck",
    "Thought",
    "Thread",
    "ThreadBusy",
    "Timer",
    "Token",
    "Trace",
    "View",
    "Violation",
    "WakefulError",
    "create_app",
    "create_auth",
    "create_graph",
    "create_routes",
    "memory_tools",
    "restore",
]

# LangGraph and Chroma take seconds to import, so each name is loaded when it is first used.
_MODULES = {
    "app.adapters": ("create_graph",),
    "app.hosting": ("create_auth", "create_routes"),
    "app.living": ("Status",),
    "app.middleware.hooks": ("MindMiddleware",),
    "app.mind": ("Mind",),
    "app.restoring": ("restore",),
    "app.retrieval": ("MindRetriever", "memory_tools"),
    "app.service.application": ("create_app",),
    "cognition.approvals": ("Approval",),
    "cognition.attention": ("Bid",),
    "cognition.calls": ("Action",),
    "cognition.checks": ("BulletCheck", "JsonCheck", "JudgedCheck", "LengthCheck", "PatternCheck", "TextCheck"),
    "cognition.erasure": ("Erased", "Receipt"),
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
    "cognition.goals": ("Goal", "Influence", "Project", "Task"),
    "cognition.ledger": ("Fact",),
    "cognition.records": ("Hit", "Observation", "Record"),
    "cognition.replies": ("Reply", "Revised", "Token"),
    "cognition.rules": ("Rule", "Violation"),
    "cognition.skills": ("Skill",),
    "cognition.sleep": ("SleepReport",),
    "cognition.thoughts": ("Thought",),
    "cognition.timers": ("Notice", "Timer"),
    "cognition.trace": ("Trace",),
    "graphs.view": ("View",),
    "memory.budget": ("Spending",),
    "memory.chronicle": ("EpisodeSummary", "Thread"),
    "memory.credentials": ("Key", "NewKey"),
    "memory.importing.report": ("Import", "ImportedFile", "ImportProgress", "ImportReport", "Skip"),
    "memory.keeping.backups": ("Backup",),
    "memory.keeping.checking": ("Problem",),
    "memory.keeping.dumping": ("Dumped",),
    "memory.keeping.keeper": ("Pruned",),
    "memory.keeping.loading": ("Loaded",),
    "memory.keeping.restoring": ("Restored",),
    "memory.search.entities": ("Neighbour",),
    "tools.sensors": ("Sensor",),
}


def __getattr__(name: str) -> Any:
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
