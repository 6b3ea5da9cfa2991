"""Specialists that bid from long-term memory: recalled records, the thread's summary, and skills."""

from collections.abc import Iterator
from itertools import islice

from wakeful.cognition.attention.auction import Bid
from wakeful.cognition.language.cues import asks_anything
from wakeful.cognition.language.words import only_asks, terms
from wakeful.cognition.rules.untrusted_recall import is_about, may_be_about
from wakeful.cognition.types.limits import clip
from wakeful.cognition.types.records import CONVERSATION, STRONG_MATCH, Hit
from wakeful.cognition.types.skills import Skill
from wakeful.cognition.types.trust import ASSISTANT, USER
from wakeful.graphs.specialists.view import View, quoting

SPARE_BIDS = 8
"""The librarian offers this many more memories than the workspace holds, since some will not fit."""
NO_MATCH = 0.1
BYSTANDER = 0.65
"""A hit that does not match by itself, and scores under this share of the best, was only near something that does."""
REPLY_MATCH = 0.3
ANSWERS = 0.6
LINKED = 2.5
"""A hit to which the entity graph gave this much is a second step, though it has none of the message's words."""
HINTED = 8
"""The model is told of an untrusted record that it is not shown, if it is among so many best hits."""
NOT_SHOWN = "Mail or other outside text matches loosely, and is not shown. Search memory if the answer needs it."


def librarian(view: View) -> Iterator[Bid]:
    """The records that bear on the message."""
    if not view.first_pass:
        return
    *requests, whole = view.cues
    for request in requests:  # a request beside a long text gets memories of its own, and they go first
        yield from islice(_recalled(request, view), view.places // 2)
    yield from (bid.model_copy(update={"relevance": 0.6}) if requests else bid for bid in _recalled(whole, view))


def _recalled(cue: str, view: View) -> Iterator[Bid]:
    found = view.recall(cue, view.places + SPARE_BIDS)
    hits = [hit for hit in found if _may_enter(hit, cue, view)]
    withheld = [hit for hit in found[:HINTED] if not _may_enter(hit, cue, view)]
    if view.has_model and not view.errand and any(may_be_about(view.message.text, hit) for hit in withheld):
        yield Bid(kind="summary", text=NOT_SHOWN, salience=0.9)
    telling = [hit for hit in hits if not _only_asks(hit)]
    best = max(
        (STRONG_MATCH if hit.trust == "untrusted" and hit.strength < STRONG_MATCH else hit.strength for hit in telling),
        default=0,
    )
    is_asked = view.trigger.in_background or asks_anything(view.message.text)  # else a hit must match by itself
    for place, hit in enumerate(sorted(hits, key=lambda hit: (_only_asks(hit), -hit.score))):
        # Recall's order is kept. How strongly the whole list bids depends on whether anything in it matches well.
        is_linked = hit.why.get("association", 0) + hit.why.get("learned", 0) >= LINKED
        is_bystander = hit.strength < NO_MATCH and hit.score < BYSTANDER * hits[0].score and not is_linked
        salience = hit.strength * 0.3 if is_bystander or _only_asks(hit) or _is_chatter(hit) else best * 0.97**place
        yield quoting(hit, hit.excerpt, salience if is_asked else min(salience, hit.strength))


def _may_enter(hit: Hit, cue: str, view: View) -> bool:
    """Untrusted text taints the turn that sees it. With no model, there is nothing for it to steer."""
    if hit.trust != "untrusted" or view.errand or not view.has_model:
        return hit.is_worth_showing
    return is_about(view.message.text, cue, hit)


def _is_chatter(hit: Hit) -> bool:
    """A reply of our own must match by itself, or answer a question like this one. Being near a match is not enough."""
    is_ours = hit.source == CONVERSATION and hit.speaker == ASSISTANT
    return is_ours and hit.strength < REPLY_MATCH and hit.why.get("answer", 0) < ANSWERS


def _only_asks(hit: Hit) -> bool:
    """A question that the user once asked resembles this one, but seldom holds its answer."""
    return hit.source == CONVERSATION and hit.speaker == USER and only_asks(hit.excerpt)


def wanderer(view: View) -> Iterator[Bid]:
    """With nobody waiting, one memory that the best memory brings to mind, and the cue itself did not."""
    if not (view.errand and view.first_pass and (recalled := view.recalled)):
        return
    near = {hit.id for hit in recalled}
    further = (hit for hit in view.recall(recalled[0].excerpt, 20) if hit.id not in near and hit.trust != "untrusted")
    if hit := next(further, None):
        yield quoting(hit, hit.excerpt, 0.4, background=True)


def chronicler(view: View) -> Iterator[Bid]:
    """The summary of what has left this thread's history."""
    if view.first_pass and (summary := view.stores.replay.summary(view.message.thread or "")):
        yield Bid(kind="summary", text=f"Earlier in this conversation: {summary.text}", salience=0.8)


def skills(view: View) -> Iterator[Bid]:
    """The procedures whose name or occasion the message speaks of."""
    if not view.first_pass:
        return
    asked = set(terms(view.cue))
    for skill in view.stores.skills.mentioned(view.cue, 3):
        share = max(len(asked & set(own)) / len(set(own)) for own in (terms(skill.name), terms(skill.when)) if own)
        salience = round(0.6 + 0.4 * share if share > 0.3 else share / 2, 3)
        text, sources = skill_text(skill), tuple(skill.sources)
        yield Bid(kind="skill", text=text, salience=salience, trust=skill.trust, sources=sources)


def skill_text(skill: Skill) -> str:
    return clip(str(skill), 700)
