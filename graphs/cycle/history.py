"""Which of a thread's records the prompt shows."""

from wakeful.cognition.types.limits import clip, count_tokens
from wakeful.cognition.types.records import Record
from wakeful.cognition.types.trust import ASSISTANT
from wakeful.memory.stores.records import Records
from wakeful.memory.stores.state import State

MAX_RECORDS = 60


def shortened(record: Record, budget: int) -> str:
    """A record as history. No one record may take more than half of the room."""
    return clip(record.text, max(budget // 2 - 50, 50))


def read_history(message: Record, budget: int, records: Records, bookmarks: State) -> list[Record]:
    """The records before a message. They grow to the budget, then lose their older half at once, so that the start
    of the prompt stays the same for many turns and the provider's cache holds."""
    thread = message.thread or ""
    start, end = bookmarks.history_start(thread), records.seqs([message.id])[message.id]
    is_old = end < start  # it has left the history itself, and is being answered again
    found = records.conversation(thread, start=0 if is_old else start, end=end, limit=MAX_RECORDS + 1)
    sizes = {seq: count_tokens(shortened(r, budget)) + 4 for seq, r in found.items() if r.text}
    kept = list(sizes)
    if sum(sizes.values()) > budget or len(kept) > MAX_RECORDS:
        # The last exchange stays if it can, because the new message most likely refers to it.
        while kept and (
            sum(map(sizes.__getitem__, kept)) > (budget if len(kept) <= 2 else budget // 2)
            or len(kept) > MAX_RECORDS // 2
            or found[kept[0]].speaker == ASSISTANT
        ):
            kept.pop(0)
        if not is_old:
            bookmarks.set_history_start(thread, kept[0] if kept else end)
    return [found[seq] for seq in kept]
