"""The specialist that bids goals and their tasks."""

from collections.abc import Iterator

from wakeful.cognition.attention.auction import Bid
from wakeful.cognition.language.topics import is_about_goals
from wakeful.cognition.language.words import terms
from wakeful.cognition.types.goals import describe_goal
from wakeful.cognition.types.limits import clip
from wakeful.graphs.specialists.view import View


def goals(view: View) -> Iterator[Bid]:
    """The goal in hand, or those that the user asks about."""
    if not view.first_pass or (view.errand and not view.goal):
        return
    stores, asked = view.stores, set(terms(view.cue))
    for goal in [stores.goals.get(view.goal)] if view.goal else stores.goals.open()[:10]:
        own = set(terms(goal.text))
        if view.goal or is_about_goals(view.cue) or len(own & asked) * 2 > len(own):
            marked = stores.state.is_marked(f"untrusted-goal:{goal.id}")
            text = describe_goal(goal, stores.tasks.of_goals(goal.id))
            if marked and not view.goal:  # its notes rest on outside text, which is no reason to taint a chat
                text, marked = f"Goal {goal.id}: {goal.text}", False
            if goal.status == "blocked":
                text += " (blocked: it needs the user)"
            yield Bid(
                kind="goal",
                text=clip(text, 500),
                salience=1 if view.goal else 0.7,
                trust="untrusted" if marked else "agent",
            )
