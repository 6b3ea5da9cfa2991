"""Turns replies, notices and approvals into the messages that a chat is sent."""

from collections.abc import Sequence
from dataclasses import dataclass

import regex

from wakeful.cognition.types.approvals import Approval, request_for
from wakeful.cognition.types.erasure import ERASED
from wakeful.cognition.types.replies import Reply
from wakeful.cognition.types.timers import Notice
from wakeful.graphs.cycle.approvals import may_be_shown
from wakeful.graphs.cycle.background import late_reply_notice_id
from wakeful.graphs.cycle.history import DROPPED, SHORTENED
from wakeful.graphs.dependencies import Dependencies

_BOUNDARIES = [regex.compile(each) for each in (r"\n\s*\n", r"\n", r"[.!?…]\s|[。！？]", r"\s", r"\X(?=.)")]
"""Where to cut, best first. The last is between any two characters, as a reader sees them."""


@dataclass(frozen=True)
class Part:
    text: str
    approval: str | None = None
    """The id of the approval that its buttons answer."""


def of_reply(reply: Reply, deps: Dependencies) -> list[Part]:
    """The reply with its warnings. Those about cut history are dropped: a chat's endless thread would repeat them."""
    asked = [reply.approval] if reply.approval else deps.stores.approvals.pending_proposals(reply.episode)
    has_request = len(asked) == 1 and request_for(asked, asks=False) in reply.text
    remarks = (f"Note: {remark}" for remark in reply.remarks() if remark not in (DROPPED, SHORTENED))
    text = "\n\n".join(["" if reply.approval and not has_request else reply.text, *remarks]).strip()
    if has_request:
        return [Part(text, asked[0].id)]
    return [
        Part(text if text or asked else "I have nothing to say to that."),
        *(of_approval(each, deps) for each in asked),
    ]


def of_approval(approval: Approval, deps: Dependencies) -> Part:
    """The request for an approval. It has buttons only if the exact call may be shown."""
    if may_be_shown(approval, deps):
        return Part(request_for([approval], asks=False), approval.id)
    request = request_for([approval], exact=False, asks=False)
    return Part(f"{request} A rule keeps me from showing it here: see `wakeful approvals`.")


def of_notice(notice: Notice, pairing: str, deps: Dependencies) -> list[Part]:
    """The notice as messages.

    There are none if it was erased, or the chat already gets it as the answer to a message.
    """
    stores, (kind, _, about) = deps.stores, notice.id.partition(":")
    if notice.text == ERASED or stores.chat_messages.covers(pairing, notice.id):
        return []
    if kind != "approval":
        return [Part(str(notice))]
    approval = next((each for each in stores.approvals.pending() if each.id == about), None)
    if not approval or stores.chat_messages.covers(pairing, late_reply_notice_id(approval.episode)):
        return []
    request, episode = of_approval(approval, deps), stores.episodes.get(approval.episode)
    return [Part(f"Job {episode.job}: {request.text}", request.approval) if episode and episode.job else request]


def fitted(parts: Sequence[Part], limit: int) -> list[Part]:
    """Split each part to fit the limit. Buttons go on its last piece, so the whole request is read before them."""
    found: list[Part] = []
    for part in parts:
        pieces = split(part.text, limit)
        found += [*map(Part, pieces[:-1]), *(Part(last, part.approval) for last in pieces[-1:])]
    return found


def split(text: str, limit: int) -> list[str]:
    """Pieces of at most `limit` UTF-16 units. Only white space at the cuts is lost."""
    pieces, rest = [], text.strip()
    while rest:
        head = rest[:limit].encode("utf-16-le")[: 2 * limit].decode("utf-16-le", "ignore")
        cut = len(head) if len(head) == len(rest) else _best_cut(head)
        pieces.append(rest[:cut].rstrip())
        rest = rest[cut:].lstrip()
    return pieces


def _best_cut(head: str) -> int:
    for boundary in _BOUNDARIES:
        if (cut := max((found.end() for found in boundary.finditer(head)), default=0)) > len(head) // 2:
            return cut
    return len(head)
