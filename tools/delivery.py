"""Sends notices to the user's notification addresses, through Apprise."""

from datetime import timedelta

from pydantic import Field, SecretStr

from wakeful.cognition.types.frozen import Frozen
from wakeful.cognition.types.goals import back_off
from wakeful.cognition.types.timers import Notice
from wakeful.memory.db.digests import digest
from wakeful.memory.db.scope import Clock
from wakeful.memory.stores.outbox import Outbox
from wakeful.tools.threads import wait


class NoticeSettings(Frozen):
    urls: tuple[SecretStr, ...] = Field((), description="Apprise addresses for the notices of the configured `user`.")
    tries: int = Field(5, ge=1, le=20, description="How often a notice is tried on each address.")


def deliver(outbox: Outbox, now: Clock, settings: NoticeSettings) -> None:
    """Try each notice that is due. A try is counted before it is made, so a crash cannot make it endless."""
    targets = {digest(url, 6): url for url in map(SecretStr.get_secret_value, settings.urls)}
    for notice, tries, sent_to in outbox.to_send() if targets else ():
        again = now() + back_off(tries + 1, timedelta(minutes=1)) if tries + 1 < settings.tries else None
        outbox.tried(notice.id, sent_to, tries + 1, again)
        for key in targets.keys() - sent_to:
            if _send(targets[key], notice):
                sent_to.append(key)
                outbox.tried(notice.id, sent_to, tries + 1, again if targets.keys() - sent_to else None)
        if targets.keys() - sent_to and not again and not notice.id.startswith("undelivered:"):
            text = "A notice could not be sent to one of the addresses under [notices]. It is in `wakeful inbox`."
            outbox.post(f"undelivered:{now():%F}", "alarm", text, thread=None)


def _send(url: str, notice: Notice) -> bool:
    def send() -> bool:
        import apprise

        sender = apprise.Apprise(url)
        return bool(sender.notify(str(notice), "Wakeful", body_format=apprise.NotifyFormat.TEXT))

    return wait(send)
