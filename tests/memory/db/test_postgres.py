import os
import secrets
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest
from alembic import command
from langgraph.checkpoint.postgres import PostgresSaver
from sqlalchemy import make_url
from typer.testing import CliRunner

from support.lives import live, sight
from support.processes import wait_for
from support.saying import values
from support.servers import ENGLISH, sql
from wakeful import InvalidInput, StoreError
from wakeful.app.cli import app
from wakeful.memory.columns import metadata
from wakeful.memory.db import postgres
from wakeful.memory.db.addresses import PostgresAddress
from wakeful.memory.db.engine import Database
from wakeful.memory.db.schema import REVISION
from wakeful.memory.stores.leases import thread_lease
from wakeful.testing import call

pytestmark = [pytest.mark.servers, pytest.mark.usefixtures("keywords_only")]


@pytest.fixture
def url():
    return os.environ["WAKEFUL_DATABASE_URL"]


def test_no_database_is_made_in_the_home_and_checkpoints_do_not_pile_up(mind, url, home):
    mind.ask("Hello")
    assert list(home.glob("*.db")) == []
    assert sql(url, "SELECT (SELECT count(*) FROM records), (SELECT count(*) FROM checkpoints)") == [(2, 0)]


@pytest.mark.parametrize("scheme", ["postgres", "postgresql+psycopg"])
def test_the_other_spellings_of_the_address_work(open_mind, url, scheme):
    open_mind().facts.set("locker", "code", "1234")
    assert values(open_mind(database_url=url.replace("postgresql", scheme, 1)).facts.list()) == ["1234"]


def test_every_column_is_wide_and_sorts_as_in_sqlite(url):
    kinds = """
        SELECT DISTINCT data_type, collation_name FROM information_schema.columns
        WHERE table_schema = 'wakeful_store' AND table_name <> 'alembic_version'
    """
    plain = {
        "bigint",
        "boolean",
        "bytea",
        "date",
        "double precision",
        "json",
        "timestamp without time zone",
        "tsvector",
    }
    assert set(sql(url, kinds)) == {("text", "C"), *((kind, None) for kind in [*plain, "tsvector"])}


def test_keys_go_on_past_32_bits(open_mind, url):
    sql(url, "SELECT setval(oid, 5000000000) FROM pg_class WHERE relkind = 'S'")
    mind = open_mind()
    mind.facts.set("locker", "code", "1234")
    mind.ask("The kiln fires on Tuesdays")
    assert mind.memory.erase(ids=[mind.memory.recall("kiln")[0].id]).counts["record"] == 2
    assert (values(mind.facts.list()), mind.db.check()) == (["1234"], [])


def test_replicas_that_start_together_migrate_once(new_database, monkeypatch):
    address, found_empty = PostgresAddress.read(new_database(ENGLISH), 1), threading.Barrier(3)
    one_at_a_time = threading.Lock()

    class ApartAsMachinesAre:
        """In place of the lock that keeps one process's migrations apart."""

        def __enter__(self):
            found_empty.wait(60)

        def __exit__(self, *_):
            pass

    def create_schema(connection, create=postgres.create_schema):
        assert one_at_a_time.acquire(blocking=False), "a second migration began"
        create(connection)

    monkeypatch.setattr("wakeful.memory.db.engine._alembic", ApartAsMachinesAre())
    monkeypatch.setattr(postgres, "create_schema", create_schema)
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda _: Database(address).close(), range(3)))
    assert sql(address.url.render_as_string(False), "SELECT * FROM alembic_version") == [(REVISION,)]


def test_an_older_store_is_migrated_and_a_newer_one_refused(open_mind, url, monkeypatch):
    sql(url, "DROP SCHEMA wakeful_store CASCADE")
    with monkeypatch.context() as older:
        older.setattr(command, "upgrade", lambda config, _, upgrade=command.upgrade: upgrade(config, "0004"))
        Database(PostgresAddress.read(url, 1)).close()
    assert CliRunner().invoke(app, ["db", "migrate"]).stdout == f"Migrated from revision 0004 to {REVISION}.\n"
    sql(url, "UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(StoreError, match="newer version"):
        open_mind()


def test_a_role_that_owns_only_our_schema_works_beside_a_graph_servers_tables(
    open_mind, new_database, make_sender, model, shared_servers
):
    role, server = f"role_{secrets.token_hex(4)}", shared_servers["database_url"]
    sql(server, f"CREATE ROLE {role} LOGIN PASSWORD 'p@ss/word'")
    url = new_database(ENGLISH)
    with PostgresSaver.from_conn_string(url) as theirs:
        theirs.setup()
    sql(url, "CREATE TABLE public.alembic_version AS SELECT 'theirs' AS version_num")
    sql(url, f"CREATE SCHEMA wakeful_store AUTHORIZATION {role}")
    ours = make_url(url).set(username=role, password="p@ss/word").render_as_string(False)
    model.script(call("send", to="bo"))
    with open_mind(database_url=ours, tools=[make_sender(approval=True)]) as mind:
        assert mind.ask("Greet Bo").outcome == "awaiting_approval"
    counts = "SELECT (SELECT count(*) FROM wakeful_store.checkpoints), (SELECT count(*) FROM public.checkpoints)"
    assert (sql(url, counts), sql(url, "TABLE public.alembic_version")) == ([(1, 0)], [("theirs",)])
    sql(url, f"DROP OWNED BY {role}; DROP ROLE {role}")


def test_a_database_that_cannot_hold_all_text_is_refused(open_mind, new_database):
    with pytest.raises(StoreError, match="in LATIN1"):
        open_mind(database_url=new_database("TEMPLATE template0 ENCODING 'LATIN1' LOCALE 'C'"))


def test_a_wrong_password_is_said_and_not_shown(open_mind, url, caplog):
    caplog.set_level("DEBUG")
    with pytest.raises(StoreError, match="authentication failed") as raised:
        open_mind(database_url=make_url(url).set(password="heron5521").render_as_string(False))
    assert "heron5521" not in str(raised.getrepr(style="native")).replace('password="heron5521"', "") + caplog.text


def test_one_users_writers_take_turns_while_others_write(mind):
    with ThreadPoolExecutor(2) as pool:
        with mind.runtime.stores(mind.user).transaction():
            same = pool.submit(mind.goals.add, "Second")
            assert pool.submit(mind.for_user("bo").goals.add, "Meanwhile").result(60).id == "g1"
            assert (mind.goals.add("First").id, same.done()) == ("g1", False)
        assert same.result(60).id == "g2"


def test_many_threads_share_few_connections(open_mind, url):
    mind = open_mind(database_connections=2)
    with ThreadPoolExecutor(8) as pool:
        replies = list(pool.map(lambda number: mind.for_user(f"user-{number % 4}").ask("Hello"), range(8)))
    assert {reply.outcome for reply in replies} == {"answered"}
    ours = "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND application_name = 'wakeful'"
    assert sql(url, ours) == [(2,)]


def test_a_transaction_in_which_a_failure_was_swallowed_does_not_pass_for_committed(mind):
    def swallow():
        with mind.runtime.home.db.of(mind.user).transaction() as connection:
            mind.goals.add("Move house")
            with pytest.raises(psycopg.DataError):
                postgres.driver(connection).execute("SELECT 1 / 0")

    with pytest.raises(StoreError, match="nothing of its transaction"):
        swallow()
    assert mind.goals.list() == []


def test_a_lease_is_timed_by_the_server_and_not_judged_by_another_machines_process_ids(open_mind, url, monkeypatch):
    one, other = (open_mind().runtime.home.leases for _ in range(2))
    wanted = thread_lease("ana", "main", "second")
    assert one.take(thread_lease("ana", "main", "first"))
    sql(url, "UPDATE leases SET process = split_part(process, '/', 1) || '/another-boot/1:4194303'")
    an_hour_fast = time.time() + 3600
    monkeypatch.setattr(time, "time", lambda: an_hour_fast)
    assert not other.take(wanted)
    sql(url, "UPDATE leases SET expires = expires - 31")
    assert other.take(wanted)


def test_a_call_with_values_that_postgres_rejects_is_kept(open_mind, model):
    def weigh(label: str, weight: float) -> str:
        """Weigh a parcel."""
        return f"{label} weighs {weight}"

    mind = open_mind(tools=[weigh])
    model.script(call("weigh", label="b\x00o", weight=float("nan")), call("no\x00such"), "Done.")
    assert mind.ask("Weigh the parcel").text == "Done."
    assert [action.status for action in mind.actions.list() if action.tool == "weigh"] == ["ok"]


def test_a_mind_moves_from_sqlite_to_postgres_and_back(open_mind, make_sender, model, clock, tmp_path, monkeypatch):
    options = {"tools": [make_sender(approval=True)]}
    on_postgres = open_mind(**options)
    monkeypatch.delenv("WAKEFUL_DATABASE_URL")
    first, last = (open_mind(home=tmp_path / name, **options) for name in ("first", "last"))
    before = sight(live(first, model, clock))
    on_postgres.db.load(first.db.dump("there.jsonl").path)
    last.db.load(on_postgres.db.dump("back.jsonl").path)
    assert sight(on_postgres) == before == sight(last)
    on_postgres.facts.set("stand-up", "room", "C")  # its numbers must follow the loaded ones
    assert on_postgres.ask("Where is stand-up?").outcome == "answered"
    assert (values(on_postgres.facts.get("stand-up", "room")), on_postgres.db.check()) == (["C"], [])


def test_pg_dump_and_pg_restore_bring_back_every_table(open_mind, model, clock, url, new_database, tmp_path):
    mind = open_mind()
    live(mind, model, clock)
    mind.keys.create("phone")
    restored, file, before = new_database(ENGLISH), tmp_path / "mind.pgdump", sight(mind)
    subprocess.run(["pg_dump", "--schema=wakeful_store", "--format=custom", "--file", file, url], check=True)
    subprocess.run(["pg_restore", "--dbname", restored, file], check=True)
    for table in metadata.tables:
        everything = f'SELECT CAST(each_row AS text) FROM "{table}" each_row ORDER BY 1'
        assert sql(restored, everything) == sql(url, everything)
    again = open_mind(database_url=restored)
    assert (sight(again), again.db.check()) == (before, [])
    assert again.ask("Where is stand-up?").outcome == "answered"


def test_an_erasure_leaves_no_row_and_says_what_it_cannot_reach(open_mind, make_sender, model, url, home):
    mind = open_mind(tools=[make_sender(approval=True)])
    (home / "mind.db").touch()
    model.script(call("send", to="bo", text="heron"))
    for user in (mind.user, mind.user + "2"):
        mind.for_user(user).ask("Send Bo my code, heron")
    receipt = str(mind.memory.erase(text="heron"))
    assert all(place in receipt for place in ("VACUUM", "write-ahead log", "Chroma server", "mind.db"))
    assert [thread[:11] for (thread,) in sql(url, "SELECT thread_id FROM checkpoints")] == ['["default2"']
    mind.for_user(mind.user + "2").memory.erase(text="heron")
    # The other test worker's transactions, in another database, would make the server keep the old rows.
    [(erased,)] = sql(url, "SELECT pg_current_xact_id()")
    wait_for(lambda: sql(url, f"SELECT pg_snapshot_xmin(pg_current_snapshot()) > '{erased}'") == [(True,)])
    sql(url, "VACUUM (FULL, ANALYZE)")
    sql(url, "CHECKPOINT")
    files = "SELECT pg_relation_filepath(oid) AS path FROM pg_class WHERE relfilenode > 16383"
    assert sql(url, f"SELECT path FROM ({files}) f WHERE position('heron' IN pg_read_binary_file(path)) > 0") == []


def test_the_commands_work_or_say_what_to_use(mind, url, new_database, tmp_path):
    def wakeful(*arguments):
        return CliRunner().invoke(app, arguments, catch_exceptions=False).stdout

    mind.ask("The kiln fires on Tuesdays")
    assert "are sound" in wakeful("db", "check")
    assert "Pruned" in wakeful("db", "prune")
    assert "up to date" in wakeful("db", "migrate")
    assert "pg_dump" in wakeful("db", "backups")
    report = " ".join(wakeful("doctor").split())
    assert ("Chroma server answers" in report, make_url(url).password in report) == (True, False)
    for refused in (["backup"], ["restore", "old.zip"]):
        with pytest.raises(InvalidInput, match="pg_dump"):
            wakeful("db", *refused)
    assert mind.db.backup_if_due() is None

    sql(rebuilt := new_database(ENGLISH), printed := wakeful("db", "schema"))
    indexes = (
        "SELECT indexdef FROM pg_indexes WHERE schemaname = 'wakeful_store' AND tablename !~ '^checkpoint' ORDER BY 1"
    )
    assert (sql(rebuilt, indexes), "CREATE TABLE wakeful_store.records" in printed) == (sql(url, indexes), True)

    sql(url, "DELETE FROM keywords")
    assert "missing from the keyword index" in wakeful("db", "check")
    sql(url, "UPDATE pg_index SET indisvalid = false WHERE indexrelid = 'records_by_time'::regclass")
    assert "records_by_time is invalid" in wakeful("db", "check")
