"""The responder for a mind with no model. It acknowledges statements, quotes memory, and keeps reminders and tasks."""

from collections.abc import Iterator, Sequence

from wakeful.cognition.attention.auction import Bid
from wakeful.cognition.attention.profile import lines
from wakeful.cognition.language.tasks import read_task_request
from wakeful.cognition.language.topics import asks_about_oneself
from wakeful.cognition.language.words import is_question, only_asks, sentences
from wakeful.cognition.rules.verdicts import check_draft, failures, is_forbidden
from wakeful.cognition.types.trust import USER
from wakeful.graphs.cycle.responders.base import Response
from wakeful.graphs.cycle.responders.offline_reminders import handle_reminder_request, reminder_request_in
from wakeful.graphs.cycle.responders.offline_tasks import handle_task_request
from wakeful.graphs.cycle.state import State
from wakeful.graphs.dependencies import Dependencies

QUOTES = 3
CLOSE_PREFERENCE = 0.55
_QUOTABLE = ("memory", "fact", "profile", "skill")
DISCLAIMER = "(I am not a language model: I only store and quote. Run `wakeful init` to choose one.)"
SHORT_DISCLAIMER = "(Not a language model.)"


def answer_offline(state: State, deps: Dependencies) -> Response:
    """Reply with the longest wording that keeps every rule, or else the longest that reveals nothing forbidden."""
    if state.trigger.in_background:
        return Response("")
    if state.trigger.deliberate:
        wordings = ["Deliberation needs a language model. Run `wakeful init` to choose one."]
    elif task := read_task_request(state.message.text, now := deps.stores.scope.now()):
        wordings = [handle_task_request(task, state.message, deps.stores.tasks, now), "See `wakeful tasks`."]
    elif request := reminder_request_in(state.message, deps.stores):
        wordings = [handle_reminder_request(request, state.message, deps.stores), "See `wakeful remind`."]
    elif listings := [bid.text for bid in state.unshown if bid.kind == "listing"]:
        wordings = [
            *_with_disclaimers([text.replace("\n", "\n- ") for text in listings], ""),
            "A rule keeps me from quoting that.",
        ]
    elif any(map(is_question, sentences(state.message.text[-4000:]))):
        wordings = list(_answers(state))
    else:
        wordings = [f"Noted. {DISCLAIMER}", f"Noted. {SHORT_DISCLAIMER}", "Noted."]
    keeping = (text for text in wordings if not failures(check_draft(text, state.rules)))
    allowed = (text for text in wordings if not is_forbidden(text, state.rules))
    return Response(next(keeping, None) or next(allowed, wordings[-1]))


def _answers(state: State) -> Iterator[str]:
    if state.profile and asks_about_oneself(state.message.text):
        candidates, most = lines(state.profile, state.user), len(state.profile)
    else:
        candidates, most = [_quote(bid) for bid in state.unshown if _is_an_answer(bid)], QUOTES
    quotes = [quote for quote in candidates if not is_forbidden(quote, state.rules)][:most]
    if not quotes:
        yield from _with_disclaimers(
            ["A rule keeps me from quoting that." if candidates else "I have no memory of that."], ""
        )
    for count in range(len(quotes), 0, -1):
        yield from _with_disclaimers(quotes[:count], "From memory:\n\n")
    yield from quotes[:1]


def _is_an_answer(bid: Bid) -> bool:
    """Whether a bid may be quoted as an answer. A loosely related preference or an earlier question may not."""
    is_quotable = bid.kind in _QUOTABLE or (bid.kind == "preference" and bid.salience >= CLOSE_PREFERENCE)
    return is_quotable and not (bid.speaker == USER and only_asks(bid.text))


def _with_disclaimers(quotes: Sequence[str], opening: str) -> Iterator[str]:
    body = opening + "\n\n".join(quotes)
    yield f"{body}\n\n{DISCLAIMER}"
    yield f"{body}\n\n{SHORT_DISCLAIMER}"
    if not opening:
        yield body


def _quote(bid: Bid) -> str:
    if not bid.time:
        return f"{bid.text} (untrusted)" if bid.trust == "untrusted" else bid.text
    label = [
        f"{bid.time:%Y-%m-%d}",
        "you" if bid.speaker == USER else bid.speaker,
        "untrusted" if bid.trust == "untrusted" else None,
    ]
    return f"{', '.join(filter(None, label))}: “{bid.text}”"
