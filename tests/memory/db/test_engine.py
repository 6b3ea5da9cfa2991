import sqlite3
from contextlib import closing, suppress

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from wakeful import BudgetExceeded, StoreError
from wakeful.memory.columns import metadata
from wakeful.memory.db import sqlite


@pytest.mark.both
def test_the_migrations_build_the_schema(mind):
    with mind.runtime.home.db.transaction() as connection:
        ours = {"include_name": lambda name, kind, _: kind != "table" or not name.startswith("keywords")}
        assert compare_metadata(MigrationContext.configure(connection, opts=ours), metadata) == []


def test_every_table_has_a_user():
    assert all("user" in table.c for table in metadata.tables.values())


def test_a_store_from_a_newer_version_is_refused_and_left_alone(open_mind, home):
    with open_mind() as mind:
        mind.ask("Hello")
    with closing(sqlite3.connect(home / "mind.db")) as db, db:
        db.execute("UPDATE alembic_version SET version_num = '9999'")
    before = (home / "mind.db").read_bytes()
    with pytest.raises(StoreError, match="newer version"):
        open_mind()
    assert (home / "mind.db").read_bytes() == before


def test_a_file_that_is_no_database_is_named(open_mind, home):
    home.mkdir()
    (home / "mind.db").write_text("not a database" * 100)
    with pytest.raises(StoreError, match=r"mind\.db: file is not a database"):
        open_mind()


def test_checkpoints_do_not_pile_up(mind, home):
    mind.ask("Hello")
    with closing(sqlite3.connect(home / "checkpoints.db")) as db:
        assert db.execute("SELECT count(*) FROM checkpoints").fetchone() == (0,)


def test_a_closed_mind_says_so_and_a_closed_view_closes_nothing(mind):
    mind.for_user("bo").close()
    mind.ask("Hello")
    mind.close()
    with pytest.raises(StoreError, match="closed"):
        mind.ask("Hello")


@pytest.mark.parametrize("tokens", [100_000, 10], ids=["answered", "over the budget"])
def test_a_message_is_on_the_disk_before_the_model_or_the_caller_hears_of_it(open_mind, model, monkeypatch, tokens):
    begin, events = sqlite.begin_writing, []

    def noting(connection, user, *, durable):
        events.append("disk" if durable else "cache")
        begin(connection, user, durable=durable)

    mind = open_mind(daily_tokens=tokens, embedder="none")
    monkeypatch.setattr(sqlite, "begin_writing", noting)
    model.script(lambda _: events.append("model") or "Noted.")
    with suppress(BudgetExceeded):
        mind.ask("My bike is red")
    assert mind.memory.history()[0].text == "My bike is red"
    assert events[-2:] == ["disk", "cache"], "only the lease's release comes after"
    assert "model" not in events or events[events.index("model") - 1] == "disk"


def test_damaged_checkpoints_are_named_and_not_the_store(mind, home):
    (home / "checkpoints.db").write_text("not a database" * 100)
    with pytest.raises(StoreError, match=r"checkpoints\.db: file is not a database"):
        mind.ask("My bike is red")
    (home / "checkpoints.db").unlink()
    assert mind.ask("My bike is red").outcome == "answered"


def test_a_connection_that_ctrl_c_left_open_does_not_stop_the_next_turn(mind):
    with mind.runtime.home.db.connection():
        assert mind.ask("My bike is red").outcome == "answered"


@pytest.mark.both
def test_more_ids_than_a_statement_has_variables_can_be_looked_up(mind):
    mind.memory.ingest([{"id": "299999", "text": "My bike is red"}])
    assert [record.text for record in mind.memory.get(map(str, range(300_000)))] == ["My bike is red"]
