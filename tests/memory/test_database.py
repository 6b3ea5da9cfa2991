import sqlite3
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from wakeful import StoreError
from wakeful.memory.columns import metadata


@pytest.mark.both
def test_the_migrations_build_the_schema(mind):
    with mind._assembly.home.db.transaction() as connection:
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
