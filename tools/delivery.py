"""Sends the outbox's notices to the user's addresses, and tries again when that fails."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from functools import partial

from wakeful.cognition.types.backoff import back_off
from wakeful.memory.db.digests import digest
from wakeful.memory.db.scope import Clock
from wakeful.memory.stores.outbox import Outbox
from wakeful.tools.notice_targets import Target
from wakeful.tools.secret_urls import masked
from wakeful.tools.threads import wait


@dataclass(frozen=True)
class Delivery:
    """Where one user's notices go."""

    targets: Sequence[Target]
    tries: int


def deliver(outbox: Outbox, now: Clock, delivery: Delivery) -> None:
    """Try each notice that is due. A try is counted before it is made, so a crash cannot make it endless."""
    targets = {digest(target.url, 6): target for target in delivery.targets}
    for notice, tries, sent_to in outbox.to_send() if targets else ():
        again = now() + back_off(tries + 1, timedelta(minutes=1)) if tries + 1 < delivery.tries else None
        outbox.tried(notice.id, sent_to, tries + 1, again)
        for key in targets.keys() - sent_to:
            if wait(partial(targets[key].send, str(notice))):
                sent_to.append(key)
                outbox.tried(notice.id, sent_to, tries + 1, again if targets.keys() - sent_to else None)
        if (failed := targets.keys() - sent_to) and not again and not notice.id.startswith("undelivered:"):
            schemes = " and ".join(sorted({masked(targets[key].url).partition("://")[0] for key in failed}))
            text = f"A notice could not be sent to your {schemes} address. It is in `wakeful inbox`."
            outbox.post(f"undelivered:{now():%F}", "alarm", text, thread=None)
