"""The list of built-in specialists. To add one, write its function in this folder and name it here."""

from wakeful.graphs.settings import Mechanisms
from wakeful.graphs.specialists import events, facts, goals, live, memories, preferences, timers, working
from wakeful.graphs.specialists.view import Specialist


def builtin_specialists(settings: Mechanisms) -> list[Specialist]:
    """Those that are switched on, in the order in which they bid. Traces store their function names."""
    switches: dict[Specialist, bool] = {
        events.perception: True,
        live.secretary: settings.sensors.enabled,
        live.postman: settings.sensors.enabled,
        memories.librarian: settings.recall.enabled,
        facts.historian: settings.facts.enabled,
        preferences.valet: settings.attention.preferences > 0,
        working.working_memory: settings.attention.working,
        memories.skills: settings.skills.enabled,
        memories.chronicler: settings.sleep.enabled,
        facts.critic: True,
        events.observer: True,
        goals.goals: settings.goals.enabled,
        timers.timekeeper: True,
        events.introspector: settings.self_state.enabled,
        memories.wanderer: settings.thoughts.wander,
    }
    return [specialist for specialist, enabled in switches.items() if enabled]
