"""An HTTP client that refuses private addresses (an SSRF guard). Every URL from a model or the API goes through it."""

import ipaddress
import socket
import ssl
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from typing import Any

import httpx

from wakeful.cognition.types.errors import explain
from wakeful.tools.base import ToolFailure
from wakeful.tools.secret_urls import unlogged
from wakeful.tools.settings import WebSettings

MAX_REDIRECTS = 5
Address = ipaddress.IPv4Address | ipaddress.IPv6Address
Resolver = Callable[[str], Sequence[str]]
_HEADERS = {"User-Agent": "Wakeful", "Accept-Encoding": "gzip"}
_IPV4_INSIDE = [ipaddress.ip_network(prefix) for prefix in ("::ffff:0:0/96", "64:ff9b::/96")]
_PUBLIC_IPV6 = ipaddress.ip_network("2000::/3")


@dataclass(frozen=True)
class Page:
    url: str
    kind: str
    """Its media type."""
    charset: str | None
    body: bytes


def resolve(host: str) -> list[str]:
    return list(dict.fromkeys(str(found[4][0]) for found in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)))


class Fetcher:
    """Resolves each name once, checks the addresses, and connects to one of those, which stops DNS rebinding."""

    def __init__(
        self, settings: WebSettings, resolver: Resolver = resolve, transport: httpx.BaseTransport | None = None
    ) -> None:
        self._settings = settings
        self._resolver = resolver
        self._transport = transport

    def get(self, address: str) -> Page:
        """Raises `ToolFailure` with the reason if the page is refused or cannot be had."""
        deadline = time.monotonic() + self._settings.timeout
        with self._explaining():
            url = httpx.URL(address.strip())
            for _ in range(MAX_REDIRECTS + 1):
                if isinstance(found := self._hop("GET", url, deadline), Page):
                    return found
                url = found
        raise ToolFailure(f"The page redirects more than {MAX_REDIRECTS} times.")

    def post(self, address: str, **request: Any) -> None:
        """`request` holds httpx's arguments, such as `json`. A redirect is not followed, and counts as a failure."""
        deadline = time.monotonic() + self._settings.timeout
        with self._explaining():
            if not isinstance(self._hop("POST", httpx.URL(address), deadline, **request), Page):
                raise ToolFailure("The server answered with a redirect.")

    def check(self, address: str) -> None:
        """Raises `ToolFailure` if the address would be refused, or its name is unknown. It connects to nothing."""
        with self._explaining():
            self._checked_addresses(httpx.URL(address))

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            with unlogged():
                yield
        except httpx.TimeoutException as error:
            raise ToolFailure(f"The page took more than {self._settings.timeout:g} s.") from error
        except (httpx.HTTPError, httpx.InvalidURL, OSError, UnicodeError) as error:
            raise ToolFailure(f"The page cannot be fetched: {explain(error)}") from error

    def _hop(self, method: str, url: httpx.URL, deadline: float, **request: Any) -> Page | httpx.URL:
        *others, last = self._checked_addresses(url)
        for address in others[:3]:
            with suppress(httpx.ConnectError):  # such as IPv6 on a machine that has none
                return self._request(method, url, address, deadline, request)
        return self._request(method, url, last, deadline, request)

    def _checked_addresses(self, url: httpx.URL) -> list[Address]:
        if url.scheme not in ("http", "https") or not url.host:
            raise ToolFailure("Refused: only full http and https addresses are fetched.")
        host = url.raw_host.decode()
        try:
            found = [ipaddress.ip_address(host)]
        except ValueError:
            found = [ipaddress.ip_address(address) for address in self._resolver(host)]
        if not found or not all(_is_public(address) or self._is_listed(host, address) for address in found):
            raise ToolFailure("Refused: that is not a public address, and the settings do not list it.")
        return found

    def _is_listed(self, host: str, address: Address) -> bool:
        for entry in self._settings.private:
            with suppress(ValueError):
                if address in ipaddress.ip_network(entry, strict=False):
                    return True
        return host.lower() in map(str.lower, self._settings.private)

    def _request(
        self, method: str, url: httpx.URL, address: Address, deadline: float, request: dict[str, Any]
    ) -> Page | httpx.URL:
        request = request | {"headers": {**_HEADERS, **request.get("headers", {}), "Host": url.netloc.decode()}}
        # No proxy from the environment: it would resolve the name again, unchecked.
        with (
            httpx.Client(transport=self._transport, trust_env=False, verify=_tls(), timeout=_left(deadline)) as client,
            client.stream(
                method,
                url.copy_with(host=str(address)),
                **request,
                extensions={"sni_hostname": url.raw_host.decode()},
            ) as response,
        ):
            if response.has_redirect_location:
                return url.join(response.headers["Location"])
            if not response.is_success:
                raise ToolFailure(f"The server answered with status {response.status_code}.")
            if response.headers.get("Content-Encoding", "").lower() not in ("", "identity", "gzip"):
                raise ToolFailure("The page is compressed in a way that was not asked for.")
            body = bytearray()
            for chunk in response.iter_bytes():
                body += chunk
                _left(deadline)
                if len(body) > self._settings.max_bytes:
                    raise ToolFailure(f"The page is larger than {self._settings.max_bytes:,} bytes.")
            kind = response.headers.get("Content-Type", "text/html").partition(";")[0].strip().lower()
            return Page(str(url), kind, response.charset_encoding and response.encoding, bytes(body))


def _is_public(address: Address) -> bool:
    if isinstance(address, ipaddress.IPv6Address):
        if any(address in prefix for prefix in _IPV4_INSIDE):
            return _is_public(ipaddress.IPv4Address(address.packed[-4:]))
        if address not in _PUBLIC_IPV6 or address.sixtofour or address.teredo:
            return False
    return address.is_global and not address.is_multicast


def _left(deadline: float) -> float:
    if (left := deadline - time.monotonic()) <= 0:
        raise httpx.TimeoutException("out of time")
    return left


@cache
def _tls() -> ssl.SSLContext:
    return httpx.create_ssl_context()
