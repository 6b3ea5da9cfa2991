"""A real IMAP server, Dovecot, on loopback ports. Any username logs in with `PASSWORD`, and has its own mail."""

import imaplib
import os
import pwd
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager
from dataclasses import dataclass
from email.message import EmailMessage
from pathlib import Path

from support.servers import do_without

PASSWORD = "hunter2-of-the-mailbox"
CONFIG = """
base_dir = {root}/run
state_dir = {root}/run
log_path = {root}/log
protocols = imap
listen = 127.0.0.1
ssl_cert = <{root}/cert.pem
ssl_key = <{root}/key.pem
auth_failure_delay = 0
mail_fsync = never
mail_location = maildir:{root}/mail/%u
first_valid_uid = 1
default_login_user = {user.pw_name}
default_internal_user = {user.pw_name}
default_internal_group = {group}
passdb {{
  driver = static
  args = password={password} nodelay=y
}}
userdb {{
  driver = static
  args = uid={user.pw_uid} gid={user.pw_gid} home={root}/mail/%u
}}
service anvil {{
  chroot =
  unix_listener anvil-auth-penalty {{
    mode = 0
  }}
}}
service imap-login {{
  chroot =
  inet_listener imap {{
    port = {port}
  }}
  inet_listener imaps {{
    port = {tls_port}
  }}
}}
"""
CERTIFICATE = (
    "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -keyout key.pem -out cert.pem "
    "-subj /CN=test -addext subjectAltName=IP:127.0.0.1"
)


@dataclass(frozen=True)
class Account:
    root: Path
    port: int
    tls_port: int
    username: str = ""

    def settings(self, **changes):
        known = {"host": "127.0.0.1", "port": self.tls_port, "ca_file": str(self.root / "cert.pem"), "minutes": 0}
        return {**known, "username": self.username, "password_env": "MAIL_PASSWORD", **changes}

    @contextmanager
    def client(self):
        with imaplib.IMAP4("127.0.0.1", self.port, timeout=10) as client:
            client.login(self.username, PASSWORD)
            yield client

    def deliver(self, *messages, folder="INBOX"):
        with self.client() as client:
            for message in messages:
                assert client.append(folder, None, None, bytes(message))[0] == "OK"

    @property
    def maildir(self):
        return self.root / "mail" / self.username


def mail(subject, body="Hello.", sender="Bo Lind <bo@example.org>", date="Mon, 02 Mar 2020 08:00:00 +0100", **headers):
    message = EmailMessage()
    identity = f"<{subject.encode().hex()[:40]}@example.org>"
    for name, value in {"From": sender, "Subject": subject, "Date": date, "Message_ID": identity, **headers}.items():
        if value:
            message[name.replace("_", "-")] = value
    message.set_content(body)
    return message


@contextmanager
def dovecot():
    if not (program := shutil.which("dovecot", path=f"{os.defpath}:/usr/sbin")):
        do_without("Dovecot is not installed: apt-get install dovecot-imapd")
    user = pwd.getpwuid(os.geteuid()) if os.geteuid() else pwd.getpwnam("nobody")
    with tempfile.TemporaryDirectory(prefix="wakeful-imap-") as folder:
        account = Account(root := Path(folder), *_free_ports())
        root.chmod(0o755)
        (root / "mail").mkdir()
        os.chown(root / "mail", user.pw_uid, user.pw_gid)
        subprocess.run(CERTIFICATE.split(), cwd=root, check=True, capture_output=True)
        config = CONFIG.format(**vars(account), user=user, group=(root / "mail").group(), password=PASSWORD)
        (root / "dovecot.conf").write_text(config)
        with subprocess.Popen([program, "-F", "-c", root / "dovecot.conf"]) as server:
            try:
                _wait_for(account.port, server)
                yield account
            finally:
                server.terminate()


def _free_ports():
    with socket.create_server(("127.0.0.1", 0)) as one, socket.create_server(("127.0.0.1", 0)) as other:
        return one.getsockname()[1], other.getsockname()[1]


def _wait_for(port, server):
    while server.poll() is None:
        with socket.socket() as probe:
            if not probe.connect_ex(("127.0.0.1", port)):
                return
        time.sleep(0.02)
    raise AssertionError("Dovecot did not start")
