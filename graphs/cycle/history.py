"""Which of a thread's records the prompt shows."""

from wakeful.cognition.types.limits import clip, count_tokens
from wakeful.cognition.types.records import Record
from wakeful.cognition.types.trust import ASSISTANT
from wakeful.memory.home import Stores

MAX_RECORDS = 60


def shortened(record: Record, budget: int) -> str:
    """A record as history. No one record may take more than half of the room."""
    return clip(record.text, max(budget // 2 - 50, 50))


def read_history(stores: Stores, message: Record, budget: int) -> list[Record]:
    """The records before a message. They grow to the budget, then lose their older half at once, so that the start
    of the prompt stays the same for many turns and the provider's cache holds."""
    thread = message.thread or ""
    found = stores.records.conversation(thread, start=stores.state.history_start(thread), limit=MAX_RECORDS + 2)
    sizes = {seq: count_tokens(shortened(r, budget)) + 4 for seq, r in found.items() if r.id != message.id and r.text}
    kept = list(sizes)
    if sum(sizes.values()) > budget or len(kept) > MAX_RECORDS:
        # The last exchange stays if it can, because the new message most likely refers to it.
        while kept and (
            sum(map(sizes.__getitem__, kept)) > (budget if len(kept) <= 2 else budget // 2)
            or len(kept) > MAX_RECORDS // 2
            or found[kept[0]].speaker == ASSISTANT
        ):
            kept.pop(0)
        stores.state.set_history_start(thread, kept[0] if kept else max(found))
    return [found[seq] for seq in kept]
