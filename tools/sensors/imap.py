"""A read-only connection to one folder of an IMAP server."""

import imaplib
import re
import ssl
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

from wakeful.cognition.types.errors import explain
from wakeful.memory.importers.live_mail import MAX_BYTES, Fetched
from wakeful.tools.base import ToolFailure
from wakeful.tools.sensors.settings import MailboxSettings

if TYPE_CHECKING:
    from imap_tools import BaseMailBox

_DELIVERED = re.compile(rb'INTERNALDATE " ?(\d+)-(\w+)-([^"]+)"')


class FetchFailed(Exception):
    """The server did not hand a message over. The connection may be broken."""


class ImapFolder:
    def __init__(self, server: "BaseMailBox") -> None:
        self._server = server
        self.validity = int(server.client.response("UIDVALIDITY")[1][-1] or 0)
        """It changes when the server numbers the messages afresh."""

    def uids(self, above: int = 0, below: int | None = None) -> list[int]:
        """In rising order, which is that of their arrival."""
        if below is not None and below - above <= 1:
            return []
        found = self._server.uids(f"UID {above + 1}:{below - 1 if below else '*'}", charset=None)
        return sorted(uid for uid in map(int, found) if uid > above)  # "9:*" also matches a last message of 8

    def fetch(self, uid: int) -> Fetched | None:
        """None if it has been deleted meanwhile. `imap_tools` can fetch only whole messages, however large."""
        try:
            status, parts = self._server.client.uid("FETCH", str(uid), f"(INTERNALDATE BODY.PEEK[]<0.{MAX_BYTES + 1}>)")
        except (imaplib.IMAP4.error, OSError) as error:
            raise FetchFailed from error
        if status != "OK":
            raise FetchFailed
        if not (bodies := [part[1] for part in parts if isinstance(part, tuple)]):
            return None
        date = _DELIVERED.search(b" ".join(part[0] if isinstance(part, tuple) else part for part in parts))
        return Fetched(uid, bodies[0], b" ".join(date.groups()).decode("latin-1") if date else "")


@contextmanager
def open_folder(settings: MailboxSettings, password: str) -> Iterator[ImapFolder]:
    from imap_tools import ImapToolsError

    try:
        server = _connect(settings)
        try:
            _log_in(server, settings, password)
            _examine(server, settings.folder)
            yield ImapFolder(server)
        finally:
            with suppress(ImapToolsError, imaplib.IMAP4.error, OSError):
                server.logout()
            with suppress(OSError):  # a failed logout leaves the socket open
                server.client.shutdown()
    except ssl.SSLCertVerificationError as error:
        remedy = "Check host, or name the server's own certificate with ca_file."
        raise ToolFailure(f"the server's certificate is not trusted ({error.verify_message}). {remedy}") from None
    except TimeoutError:
        remedy = "Check host, port and security."
        raise ToolFailure(f"the server gave no answer within {settings.timeout:g} s. {remedy}") from None
    except (ImapToolsError, imaplib.IMAP4.error, OSError) as error:
        reason = explain(OSError(str(error).replace(password, "…")))
        raise ToolFailure(f"the connection failed ({reason}). Check host, port and security.") from None


def _connect(settings: MailboxSettings) -> "BaseMailBox":
    from imap_tools import MailBox, MailBoxStartTls, MailBoxUnencrypted

    port = settings.port or (993 if settings.security == "tls" else 143)
    if settings.security == "none":
        return MailBoxUnencrypted(settings.host, port, settings.timeout)
    try:
        context = ssl.create_default_context(cafile=settings.ca_file)  # imaplib's own checks no certificate
    except OSError as error:
        raise ToolFailure(
            f"ca_file must be a PEM certificate, and {settings.ca_file} cannot be read as one."
        ) from error
    kind = MailBox if settings.security == "tls" else MailBoxStartTls
    return kind(settings.host, port, settings.timeout, ssl_context=context)


def _log_in(server: "BaseMailBox", settings: MailboxSettings, password: str) -> None:
    from imap_tools import MailboxLoginError

    both = settings.username + password
    log_in = server.login if both.isascii() and both.isprintable() else server.login_utf8
    try:
        log_in(settings.username, password, initial_folder=None)
    except imaplib.IMAP4.abort:
        raise
    except (MailboxLoginError, imaplib.IMAP4.error):  # the server's answer may quote the password
        remedy = f"Check username, and the password in {settings.password_env}. Many providers need an app password."
        raise ToolFailure(f"the server refused the login. {remedy}") from None


def _examine(server: "BaseMailBox", folder: str) -> None:
    from imap_tools import MailboxFolderSelectError

    try:
        server.folder.set(folder, readonly=True)
    except MailboxFolderSelectError:
        known = ", ".join(each.name for each in server.folder.list()[:20])
        raise ToolFailure(f"the folder {folder} cannot be opened. The server has: {known}.") from None
