"""The tools that come with Wakeful. To add one, write its function in this folder and name it in `builtin_tools`."""

from wakeful.tools.base import Tool
from wakeful.tools.builtin.conversation import ask_user, deliberate, refuse
from wakeful.tools.builtin.goals import add_goal, note_progress, propose_subgoal, review_goals
from wakeful.tools.builtin.introspect import introspect
from wakeful.tools.builtin.lists import read_list
from wakeful.tools.builtin.lookup import facts_at, read_record, search_memory
from wakeful.tools.builtin.memory import forget, learn_procedure, remember
from wakeful.tools.builtin.rules import add_rule
from wakeful.tools.builtin.tasks import add_task, set_task
from wakeful.tools.builtin.timers import cancel_timer, set_timer


def builtin_tools(
    *, recall: bool, facts: bool, skills: bool, rules: bool, goals: bool, deliberation: bool
) -> list[Tool]:
    """The tools that work on the mind itself, given which mechanisms are switched on.

    The order is part of the prompt, so changing it empties the providers' prompt caches.
    """
    return [
        ask_user,
        refuse,
        introspect,
        *([search_memory, read_record, forget] if recall else []),
        *([remember, facts_at] if facts else []),
        *([learn_procedure] if skills else []),
        *([add_rule] if rules else []),
        set_timer,
        cancel_timer,
        add_task,
        set_task,
        read_list,
        *([add_goal, propose_subgoal, note_progress, review_goals] if goals else []),
        *([deliberate] if deliberation else []),
    ]
