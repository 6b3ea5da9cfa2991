"""`wakeful serve`: binds the port, makes the first password and key, sets up logging, and runs Uvicorn."""

import asyncio
import ipaddress
import logging
import secrets
import signal
import socket
import sys
from collections.abc import Callable, Iterator
from contextlib import closing
from typing import cast

import uvicorn
from fastapi import FastAPI
from pythonjsonlogger.json import JsonFormatter

from wakeful.app.mind import Mind
from wakeful.app.service.application import create_app
from wakeful.app.service.auth import sign_in_link
from wakeful.app.service.lifespan import GRACE_SECONDS
from wakeful.app.service.pidfile import hold_pidfile
from wakeful.cognition.types.errors import InvalidInput, SettingsError

log = logging.getLogger("wakeful.service")


def serve(mind: Mind, host: str, port: int, tell: Callable[[str], None]) -> None:
    """Serve until SIGTERM or Ctrl-C. Secrets go only to `tell`, never to the log."""
    with closing(_bind(host, port)) as bound:
        address, port = bound.getsockname()[:2]
        is_local = ipaddress.ip_address(address).is_loopback
        _check_password(mind, is_local=is_local)
        shown = "127.0.0.1" if ipaddress.ip_address(address).is_unspecified else host
        url = f"http://{f'[{shown}]' if ':' in shown else shown}:{port}"
        with hold_pidfile(mind.home, url):
            app = create_app(mind)
            app.state.service.access.hosts.add(host.lower())
            bound.listen(2048)
            tell(f"Wakeful is awake at {url}, with {mind.home}")
            # On a public address with no terminal, the output is probably a container's log, so it gets no secrets.
            for line in _welcome(mind, url) if is_local or sys.stdout.isatty() else ():
                tell(line)
            _log_as_json()
            log.info("started", extra={"url": url})
            config = uvicorn.Config(
                app,
                log_config=None,
                access_log=False,
                server_header=False,
                ws="none",
                forwarded_allow_ips=list(app.state.service.settings.proxies),
                timeout_graceful_shutdown=GRACE_SECONDS + 5,
            )
            for stop in (signal.SIGTERM, signal.SIGINT):  # uvicorn raises it again once it has stopped
                signal.signal(stop, lambda *_: None)
            asyncio.run(_Server(config).serve([bound]))
    log.info("stopped")


class _Server(uvicorn.Server):
    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """Drain the turns at the same time.

        Uvicorn ends the lifespan only after open requests, which wait for turns.
        """
        await asyncio.gather(cast(FastAPI, self.config.app).state.service.drain(), super().shutdown(sockets))


def _bind(host: str, port: int) -> socket.socket:
    """Bind the socket without listening. It listens only after the password check."""
    bound = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET, proto=socket.IPPROTO_TCP)
    try:
        bound.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, sys.platform != "win32")
        bound.bind((host, port))
    except (OSError, TypeError) as error:
        bound.close()
        reason = getattr(error, "strerror", None) or error
        raise SettingsError(
            f"Cannot listen on {host}, port {port}: {reason}. Pass another --host or --port."
        ) from error
    return bound


def _check_password(mind: Mind, *, is_local: bool) -> None:
    """Store the password from the settings, if any, and refuse a public address that has none."""
    credentials = mind.runtime.credentials(mind.user)
    if given := mind.runtime.settings.service.password:
        try:
            credentials.set_password(given.get_secret_value())
        except InvalidInput as error:
            raise SettingsError(f"The setting service.password is refused. {error}") from None
    if not (is_local or credentials.has_password()):
        raise SettingsError(
            "Other machines can reach that address, and the console has no password. "
            "Set one with `wakeful service password`, or WAKEFUL_SERVICE__PASSWORD."
        )


def _welcome(mind: Mind, url: str) -> Iterator[str]:
    credentials = mind.runtime.credentials(mind.user)
    if not credentials.has_password():
        credentials.set_password(password := secrets.token_urlsafe(18))
        yield f"These are shown only once.\n  Console password: {password}"
        yield f"  API key: {mind.keys.create('first').secret}"
    yield f"Open the Observatory: {sign_in_link(mind, url)}"


def _log_as_json() -> None:
    handler = logging.StreamHandler()
    renamed = {"levelname": "level", "name": "logger"}
    handler.setFormatter(JsonFormatter(["levelname", "name", "message"], rename_fields=renamed, timestamp="time"))
    logging.getLogger().addHandler(handler)
    logging.getLogger("wakeful").setLevel(logging.INFO)  # other libraries log addresses, which may hold secrets
