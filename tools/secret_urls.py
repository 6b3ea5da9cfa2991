"""Keeps addresses that hold secrets out of logs and listings."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_is_secret = ContextVar("is_secret", default=False)
_WITH_A_HOST = r"(?i)((?:https?|webcals?|jsons?|forms?|xmls?)://)(?:[^/?#]*@)?([\w.-]+|\[[\da-f:]+\])(:\d+)?(?=[/?#]|$)"

for _library in ("apprise", "httpx", "httpcore.http11", "urllib3.connection", "urllib3.connectionpool"):
    logging.getLogger(_library).addFilter(lambda _: not _is_secret.get())


@contextmanager
def unlogged() -> Iterator[None]:
    """Drop what the HTTP libraries log inside, since they quote addresses."""
    token = _is_secret.set(True)
    try:
        yield
    finally:
        _is_secret.reset(token)


def masked(url: str) -> str:
    """The scheme and the host. In most of Apprise's schemes even the host is a token, so those show no host."""
    if "@" not in url.partition("://")[2].partition("/")[2] and (found := re.match(_WITH_A_HOST, url)):
        return f"{''.join(found.groups(''))}/..."
    return f"{found[0] if (found := re.match(r'[A-Za-z][A-Za-z0-9+]{0,19}://', url)) else ''}..."
