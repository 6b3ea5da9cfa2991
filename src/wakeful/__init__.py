"""A lasting, inspectable mind for LLM agents. The names in `__all__` and `wakeful.testing` are the public interface."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from wakeful.app.addresses import Address
    from wakeful.app.integrations.graph_server import create_auth, create_routes
    from wakeful.app.integrations.middleware.hooks import MindMiddleware
    from wakeful.app.integrations.retriever import MindRetriever, memory_tools
    from wakeful.app.integrations.subgraph import create_graph
    from wakeful.app.mind import Mind
    from wakeful.app.restore import restore
    from wakeful.app.sensors import SensorInfo
    from wakeful.app.service.application import create_app
    from wakeful.app.status import Status
    from wakeful.cognition.attention.auction import Bid
    from wakeful.cognition.rules.verdicts import Rule, Violation
    from wakeful.cognition.types.approvals import Approval
    from wakeful.cognition.types.calls import Action
    from wakeful.cognition.types.checks import BulletCheck, JsonCheck, JudgedCheck, LengthCheck, PatternCheck, TextCheck
    from wakeful.cognition.types.erasure import Erased, Receipt
    from wakeful.cognition.types.errors import (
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
    from wakeful.cognition.types.facts import Fact
    from wakeful.cognition.types.goals import Goal, Influence, Project
    from wakeful.cognition.types.records import Hit, Observation, Record
    from wakeful.cognition.types.replies import Reply, Revised, Token
    from wakeful.cognition.types.skills import Skill
    from wakeful.cognition.types.sleep import Estimate, SleepReport
    from wakeful.cognition.types.style import CharacterCheck, StyleCheck
    from wakeful.cognition.types.tasks import Task
    from wakeful.cognition.types.thoughts import Thought
    from wakeful.cognition.types.timers import Notice, Timer
    from wakeful.cognition.types.trace import Trace
    from wakeful.graphs.specialists.view import View
    from wakeful.memory.entity_graph.entities import Neighbour
    from wakeful.memory.importers.report import Import, ImportedFile, ImportProgress, ImportReport, Skip
    from wakeful.memory.maintenance.admin import Pruned
    from wakeful.memory.maintenance.backups import Backup
    from wakeful.memory.maintenance.dump import Dumped
    from wakeful.memory.maintenance.integrity import Problem
    from wakeful.memory.maintenance.load import Loaded
    from wakeful.memory.maintenance.restore import Restored
    from wakeful.memory.stores.budget import Spending
    from wakeful.memory.stores.credentials import Key, NewKey
    from wakeful.memory.stores.episode_log import EpisodeSummary
    from wakeful.memory.stores.pairings import Pairing, PairingCode
    from wakeful.memory.stores.threads import Thread
    from wakeful.tools.sensors.base import Sensor

__version__ = "0.1.0"

__all__ = [
    "Action",
    "Address",
    "Approval",
    "Backup",
    "Bid",
    "BudgetExceeded",
    "BulletCheck",
    "CharacterCheck",
    "Dumped",
    "EpisodeSummary",
    "Erased",
    "Estimate",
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
    "Pairing",
    "PairingCode",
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
    "SensorInfo",
    "SettingsError",
    "Skill",
    "Skip",
    "SleepReport",
    "Spending",
    "Status",
    "StoreError",
    "StyleCheck",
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
    "app.addresses": ("Address",),
    "app.integrations.graph_server": ("create_auth", "create_routes"),
    "app.integrations.middleware.hooks": ("MindMiddleware",),
    "app.integrations.retriever": ("MindRetriever", "memory_tools"),
    "app.integrations.subgraph": ("create_graph",),
    "app.mind": ("Mind",),
    "app.restore": ("restore",),
    "app.sensors": ("SensorInfo",),
    "app.service.application": ("create_app",),
    "app.status": ("Status",),
    "cognition.attention.auction": ("Bid",),
    "cognition.rules.verdicts": ("Rule", "Violation"),
    "cognition.types.approvals": ("Approval",),
    "cognition.types.calls": ("Action",),
    "cognition.types.checks": ("BulletCheck", "JsonCheck", "JudgedCheck", "LengthCheck", "PatternCheck", "TextCheck"),
    "cognition.types.erasure": ("Erased", "Receipt"),
    "cognition.types.errors": (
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
    "cognition.types.facts": ("Fact",),
    "cognition.types.goals": ("Goal", "Influence", "Project"),
    "cognition.types.records": ("Hit", "Observation", "Record"),
    "cognition.types.replies": ("Reply", "Revised", "Token"),
    "cognition.types.skills": ("Skill",),
    "cognition.types.sleep": ("Estimate", "SleepReport"),
    "cognition.types.style": ("CharacterCheck", "StyleCheck"),
    "cognition.types.tasks": ("Task",),
    "cognition.types.thoughts": ("Thought",),
    "cognition.types.timers": ("Notice", "Timer"),
    "cognition.types.trace": ("Trace",),
    "graphs.specialists.view": ("View",),
    "memory.entity_graph.entities": ("Neighbour",),
    "memory.importers.report": ("Import", "ImportedFile", "ImportProgress", "ImportReport", "Skip"),
    "memory.maintenance.admin": ("Pruned",),
    "memory.maintenance.backups": ("Backup",),
    "memory.maintenance.dump": ("Dumped",),
    "memory.maintenance.integrity": ("Problem",),
    "memory.maintenance.load": ("Loaded",),
    "memory.maintenance.restore": ("Restored",),
    "memory.stores.budget": ("Spending",),
    "memory.stores.credentials": ("Key", "NewKey"),
    "memory.stores.episode_log": ("EpisodeSummary",),
    "memory.stores.pairings": ("Pairing", "PairingCode"),
    "memory.stores.threads": ("Thread",),
    "tools.sensors.base": ("Sensor",),
}


def __getattr__(name: str) -> Any:
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
