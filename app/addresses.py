"""`mind.addresses`: where one user's notices are sent."""

import builtins
from collections.abc import Iterator

from wakeful.app.runtime import Runtime
from wakeful.cognition.types.errors import InvalidInput, SettingsError
from wakeful.cognition.types.frozen import Frozen
from wakeful.cognition.types.limits import accept_text
from wakeful.tools.delivery import Delivery
from wakeful.tools.fetcher import Fetcher
from wakeful.tools.notice_targets import Target
from wakeful.tools.secret_urls import masked
from wakeful.tools.settings import NoticeSettings


class Address(Frozen):
    id: str | None
    """None if the address comes from the settings. Such an address cannot be removed here."""
    url: str
    """The address, with any part that may be a secret masked."""
    guarded: bool


class Addresses:
    def __init__(self, runtime: Runtime, user: str) -> None:
        self._settings = runtime.settings
        self._stores = runtime.stores(user)
        self._configured = runtime.settings.notices.urls if user == runtime.settings.user else ()

    def add(self, url: str, *, guarded: bool = False) -> Address:
        """Send the user's notices, from now on, to an Apprise address as well.

        Pass `guarded=True` for an address that a user gave you. It is then held to the fetch guard, now and at each
        use. Without that, Apprise can reach any host, read files and run desktop notifiers.
        """
        url = accept_text(url, "address", 2000).strip()
        (target := self._target(url, guarded=guarded)).check()
        with self._stores.transaction():
            if not self.list():
                self._stores.outbox.skip_unsent()
            return _shown(self._stores.connections.add("address", {"url": url, "guarded": guarded}).id, target)

    def list(self) -> builtins.list[Address]:
        return [_shown(id_, target) for id_, target in self._targets()]

    def remove(self, address: str) -> None:
        self._stores.connections.remove("address", address)

    def delivery(self) -> Delivery:
        """The targets and the retry limit that a heartbeat sends notices with."""
        return Delivery([target for _, target in self._targets()], self._settings.notices.tries)

    def _targets(self) -> Iterator[tuple[str | None, Target]]:
        yield from ((None, Target(url.get_secret_value())) for url in self._configured)
        yield from ((own.id, self._target(**own.value)) for own in self._stores.connections.read("address"))

    def _target(self, url: str, *, guarded: bool) -> Target:
        return Target(url, Fetcher(self._settings.web) if guarded else None)


def configured_problems(settings: NoticeSettings) -> Iterator[SettingsError]:
    """An error for each bad address in the settings. A bad address does not stop a `Mind` from opening."""
    for place, url in enumerate(settings.urls, 1):
        try:
            Target(url.get_secret_value()).check()
        except InvalidInput as error:
            yield SettingsError(f"Entry {place} of the setting notices.urls is wrong. {error}")


def _shown(id_: str | None, target: Target) -> Address:
    return Address(id=id_, url=masked(target.url), guarded=bool(target.guard))
