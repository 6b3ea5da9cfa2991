"""Real Postgres and Chroma servers, and the fixtures that put a test on them.

A test marked `both` runs on SQLite and again on the servers. One marked `servers` runs only there.
"""

import os
import secrets
import subprocess
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path

import psycopg
import pytest
from sqlalchemy import make_url

from support.processes import ROOT
from wakeful.memory.db.addresses import PostgresAddress
from wakeful.memory.db.engine import Database

NOT_INSTALLED = 69
STORES = {}
"""By home, the URLs of the stores that the running test has in Postgres."""


def do_without(reason):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


class Servers:
    """Servers in a folder of their own, which a test may stop and start again."""

    def __init__(self, folder):
        self.folder = folder
        self.settings = {}

    def start(self, *names):
        exported = (line.removeprefix("export WAKEFUL_").split("=", 1) for line in self._run("start", names))
        self.settings |= {name.lower(): value for name, value in exported}

    def stop(self, *names):
        self._run("stop", names)

    def _run(self, action, names):
        command = [ROOT / "deploy/servers", action, self.folder, *names]
        variables = {name: value for name, value in os.environ.items() if not name.endswith("_PORT")}
        done = subprocess.run(command, env=variables | {"THROWAWAY": "1"}, capture_output=True, text=True, timeout=120)
        if done.returncode == NOT_INSTALLED:
            do_without(done.stderr.strip())
        assert done.returncode == 0, done.stderr
        return done.stdout.splitlines()


@contextmanager
def running(*names):
    with tempfile.TemporaryDirectory(prefix="wakeful-servers-") as folder:
        Path(folder).chmod(0o711)  # under root, Postgres runs as another user
        servers = Servers(Path(folder))
        try:
            servers.start(*names)
            yield servers
        finally:
            servers.stop(*names)


def sql(url, statement, *values):
    with psycopg.connect(url, autocommit=True, options="-c search_path=wakeful_store") as connection:
        cursor = connection.execute(statement, values or None)
        return cursor.fetchall() if cursor.description else None


def contents(home):
    """By table, the bytes of every row that a home's store has in Postgres."""
    if home not in STORES:
        return {}
    found = {}
    with psycopg.connect(STORES[home]) as connection:
        for (name,) in connection.execute(
            "SELECT tablename FROM pg_tables WHERE schemaname = 'wakeful_store'"
        ).fetchall():
            with connection.cursor().copy(f"COPY wakeful_store.{name} TO STDOUT (FORMAT binary)") as rows:
                found[name] = b"".join(map(bytes, rows))
    return found


@contextmanager
def database(server_url, options):
    name = f"test_{secrets.token_hex(6)}"
    sql(server_url, f"CREATE DATABASE {name} {options}")
    try:
        yield make_url(server_url).set(database=name).render_as_string(hide_password=False)
    finally:
        sql(server_url, f"DROP DATABASE {name} WITH (FORCE)")


ENGLISH = "TEMPLATE template0 LOCALE_PROVIDER icu ICU_LOCALE 'en'"
"""An empty database that sorts as most servers do, and not as SQLite does."""


def pytest_generate_tests(metafunc):
    if metafunc.definition.get_closest_marker("servers"):
        metafunc.parametrize("backend", ["postgres"], indirect=True)
    elif metafunc.definition.get_closest_marker("both"):
        metafunc.parametrize("backend", ["sqlite", "postgres"], indirect=True)


@pytest.fixture(scope="session")
def shared_servers():
    """Those that `.ci/run` has started, or else this process's own."""
    if given := os.environ.get("TEST_DATABASE_URL"):
        yield {"database_url": given, "chroma_url": os.environ["TEST_CHROMA_URL"]}
        return
    with running("postgres", "chroma") as servers:
        yield servers.settings


@pytest.fixture(scope="session")
def template(shared_servers):
    """A migrated store, which is quicker to copy than to make."""
    if int(sql(shared_servers["database_url"], "SHOW server_version_num")[0][0]) < 150_000:
        do_without("These tests need Postgres 15 or newer.")
    with database(shared_servers["database_url"], ENGLISH) as url:
        Database(PostgresAddress.read(url, 1)).close()
        yield make_url(url).database


@pytest.fixture
def new_database(shared_servers, template):
    """Makes databases, each with a store unless the options say otherwise, and returns their URLs."""
    with ExitStack() as made:
        copied = f"TEMPLATE {template} STRATEGY file_copy"
        yield lambda options=copied: made.enter_context(database(shared_servers["database_url"], options))


@pytest.fixture(autouse=True)
def backend(request, _apart_from_the_machine, monkeypatch, home):
    """Chooses by variables, so that the processes that a test starts use the same servers."""
    if (name := getattr(request, "param", "sqlite")) == "postgres":
        monkeypatch.setitem(STORES, home, request.getfixturevalue("new_database")())
        monkeypatch.setenv("WAKEFUL_DATABASE_URL", STORES[home])
        monkeypatch.setenv("WAKEFUL_CHROMA_URL", request.getfixturevalue("shared_servers")["chroma_url"])
    return name


@pytest.fixture
def store_of(request, backend, monkeypatch):
    """The settings that give a home a store of its own, as on SQLite it has anyway."""
    make = request.getfixturevalue("new_database") if backend == "postgres" else None

    def settings(home):
        if not (make and home and "WAKEFUL_DATABASE_URL" in os.environ):
            return {}
        if home not in STORES:
            monkeypatch.setitem(STORES, home, make())
        return {"database_url": STORES[home]}

    return settings
