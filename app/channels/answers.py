"""Answers a queued message or button press. Answering twice gives the same answer, and repeats no turn or tool call."""

from collections.abc import Sequence

from langchain_core.messages import SystemMessage

from wakeful.app.approvals import decide
from wakeful.app.channels import parts
from wakeful.app.channels.base import THREAD, Press
from wakeful.app.channels.intake import Queued
from wakeful.app.channels.parts import Part
from wakeful.app.runtime import Runtime
from wakeful.app.turns import Turn, message_arrival
from wakeful.cognition.language.yes_no import is_bare_yes
from wakeful.cognition.types.attachments import MAX_ATTACHMENTS, Attachment
from wakeful.cognition.types.errors import BudgetExceeded, ModelError, WakefulError
from wakeful.cognition.types.replies import Reply
from wakeful.graphs.cycle.approvals import request_to_run
from wakeful.graphs.cycle.background import approval_notice_id
from wakeful.graphs.dependencies import Dependencies
from wakeful.memory.home import Stores
from wakeful.memory.importers.attachments import read_bytes
from wakeful.memory.stores.chat_messages import Waiting

PLAIN_TEXT = "The user reads your reply in a chat app that shows no Markdown, so write plain text."
UNPAIR = "/unpair"
TOO_EARLY = "Your yes came before my request, so it approved nothing. Read the request, and answer again."
HELP = (
    "Write to me, or send pictures and documents. Your reminders and other notices come here too.\n"
    "/approvals shows what waits for your approval.\n"
    f"{UNPAIR} disconnects this chat. Do that first, to pair it to another user."
)


def next_message(pairing: str, stores: Stores) -> Waiting | None:
    """The oldest queued message, merged with any that continue it, such as the rest of an album."""
    queue = stores.chat_messages
    with stores.transaction():
        if not (waiting := queue.waiting(pairing)):
            return None
        first, message = waiting[0], Queued(**waiting[0].content)
        for later in () if message.is_whole else waiting[1:]:
            if not (joined := _joined(message, Queued(**later.content))):
                break
            message = joined
            queue.finish(later.id)
        content = message.model_copy(update={"is_whole": True}).model_dump(mode="json")
        queue.change(first.id, content=content)
    return Waiting(first.id, content, first.parts)


def _joined(first: Queued, later: Queued) -> Queued | None:
    is_a_turn = not (first.press or first.answer or first.text.startswith("/"))
    if not (is_a_turn and later.continues and later.time - first.time <= 1):
        return None
    texts = {
        name: "\n\n".join(filter(None, [getattr(first, name), getattr(later, name)])) for name in ("text", "forwarded")
    }
    joined = first.model_copy(update={**texts, "time": later.time, "files": first.files + later.files})
    return joined if len(joined.files) + bool(joined.forwarded or joined.replied_to) <= MAX_ATTACHMENTS else None


def quick_answer(id_: str, message: Queued, deps: Dependencies) -> list[Part]:
    """The answer to a command or an unreadable message. It is empty if the message needs a turn."""
    if message.answer:
        return [Part(message.answer)]
    pending = deps.stores.approvals.pending()
    match message.text.split()[:1]:
        case ["/start" | "/help"]:
            return [Part(f"This chat is paired to {deps.user}. {HELP}")]
        case ["/approvals"]:
            return [parts.of_approval(each, deps) for each in pending] or [Part("Nothing waits for approval.")]
    if message.text.strip() == UNPAIR:
        return [Part("This chat is no longer paired. What you have said stays in memory.")]
    is_unseen = any(each.thread == THREAD and each.id not in message.pending for each in pending)
    is_early = is_unseen and is_bare_yes(message.text) and not deps.stores.episodes.get(id_)
    return [Part(TOO_EARLY)] if is_early else []


def answer_by_turn(id_: str, message: Queued, files: Sequence[bytes], runtime: Runtime, user: str) -> list[Part]:
    """Run a turn for the message, or decide the approval that was pressed, and return the reply."""
    deps = runtime.dependencies(user)
    if message.press:
        reply = _decide(message.press, runtime, deps)
    else:
        attached = [read_bytes(data, file.name) for file, data in zip(message.files, files, strict=True)]
        attached += _words_of_others(message, deps)
        arrival = message_arrival(message.text, THREAD, id_, attached, before=[SystemMessage(PLAIN_TEXT)])
        reply = Turn(runtime, user, arrival).ask()
    if reply.outcome == "awaiting_approval":  # its reply is still to come, perhaps as a notice
        deps.stores.chat_messages.change(id_, covers=reply.approval and approval_notice_id(reply.approval.id))
    return parts.of_reply(reply, deps)


def give_up(id_: str, message: Queued, error: WakefulError, stores: Stores) -> list[Part]:
    """Store the error as the message's answer. If a heartbeat later finishes the turn, the reply comes as a notice."""
    is_kept = error.episode and isinstance(error, ModelError | BudgetExceeded)
    answer = (
        f"Error: {error}"
        + " Your message is stored, and I will answer when I can, unless you write again." * bool(is_kept)
    )
    content = Queued(id=message.id, chat=message.chat, answer=answer).model_dump(mode="json")
    stores.chat_messages.change(id_, content=content, covers=None, parts=0)
    return [Part(answer)]


def _decide(press: Press, runtime: Runtime, deps: Dependencies) -> Reply:
    approval = deps.stores.approvals.get(press.approval)
    reply = decide(runtime, deps.user, approval.id, "approved" if press.approves else "rejected")
    said = "Approved." if press.approves else "Rejected."
    if approval.kind == "proposal":  # with no episode, so that the other proposals are not asked about again
        return Reply(text=reply.text or said, outcome="answered", episode=approval.id)
    if reply.outcome != "awaiting_approval" and deps.stores.episodes.trigger(approval.episode).in_background:
        return reply.model_copy(update={"text": said})  # the reply of background work comes as a notice
    return reply


def _words_of_others(message: Queued, deps: Dependencies) -> list[Attachment]:
    """Forwarded text, and any older message that this one replies to, as an attachment. That makes it untrusted."""
    stores = deps.stores
    requests = [request_to_run(each, deps) for each in stores.approvals.pending_calls() if each.thread == THREAD]
    latest = requests or [record.text for record in stores.memory.history(THREAD, 1) if record.trust != "untrusted"]
    is_known = any(message.replied_to in text for text in latest) or not message.replied_to
    texts = [message.forwarded, "" if is_known else f"[The message that this replies to]\n{message.replied_to}"]
    text = "\n\n".join(filter(None, texts))
    return [Attachment(name="forwarded or quoted text", text=text)] if text else []
