"""A notice address, in Apprise's notation: checks it, and sends to it."""

from dataclasses import dataclass, field
from typing import Any

from wakeful.cognition.types.errors import InvalidInput
from wakeful.tools.base import ToolFailure
from wakeful.tools.fetcher import Fetcher
from wakeful.tools.secret_urls import masked, unlogged

TITLE = "Wakeful"
WEBHOOKS, NTFY = ("json", "jsons"), ("ntfy", "ntfys")
"""These can name any host. Apprise would resolve it again after our check, so the `Fetcher` posts to them itself."""
HOSTED = ("discord", "pover", "tgram")
"""These reach only their service's own host, as long as they have no options."""


@dataclass(frozen=True)
class Target:
    url: str = field(repr=False)
    guard: Fetcher | None = None
    """Set if the address came from a user, and not from the operator."""

    def check(self) -> None:
        """Raises `InvalidInput`, which does not quote the secret, if nothing could be sent to it. It sends nothing."""
        with unlogged():
            service = self._service()
        try:
            if self.guard:
                for url, _ in self._posts(service, ""):
                    self.guard.check(url)
        except ToolFailure as error:
            raise InvalidInput(f"The address {masked(self.url)} cannot be used. {error}") from None

    def send(self, text: str) -> bool:
        import apprise

        try:
            with unlogged():
                service = self._service()
                if self.guard and (posts := self._posts(service, text)):
                    for url, request in posts:
                        self.guard.post(url, **request)
                    return True
                return bool(apprise.Apprise(service).notify(text, TITLE, body_format=apprise.NotifyFormat.TEXT))
        except (InvalidInput, ToolFailure):
            return False

    @property
    def _scheme(self) -> str:
        return self.url.partition("://")[0].lower()

    def _service(self) -> Any:
        import apprise

        if self.guard and (self._scheme not in (*WEBHOOKS, *NTFY, *HOSTED) or "?" in self.url):
            schemes = ", ".join(f"{scheme}://" for scheme in (*WEBHOOKS, *NTFY, *HOSTED))
            raise InvalidInput(
                f"The address must begin with one of {schemes}, and have no options after a question mark. "
                "The operator can add any other, with `wakeful addresses add`."
            )
        asset = apprise.AppriseAsset(async_mode=False, http_redirects=not self.guard)
        if not (service := apprise.Apprise.instantiate(self.url, asset)) or not getattr(service, "topics", True):
            raise InvalidInput(
                f"Apprise cannot use the address {masked(self.url)} "
                "Write one such as ntfy://my-topic, or jsons://example.org/hook for a webhook."
            )
        return service

    def _posts(self, service: Any, text: str) -> list[tuple[str, dict[str, Any]]]:
        """The requests that go through the guard, each as an address and the arguments of `Fetcher.post`."""
        if self._scheme in HOSTED:
            return []
        server = f"http{'s' * service.secure}://{service.host}{f':{service.port}' if service.port else ''}"
        if self._scheme in WEBHOOKS:
            body = {"version": "1.0", "title": TITLE, "message": text, "attachments": [], "type": "info"}
            return [(server + (service.fullpath or "/"), {"json": body, "auth": service.request_auth})]
        request: dict[str, Any] = {"content": text, "headers": {"Title": TITLE}}
        if service.auth == "token":
            request["headers"]["Authorization"] = f"Bearer {service.token}"
        else:
            request["auth"] = service.request_auth
        server = service.cloud_notify_url if service.mode == "cloud" else server
        return [(f"{server}/{topic}", request) for topic in service.topics]
