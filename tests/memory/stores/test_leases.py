import time
from contextlib import closing

import pytest

from wakeful.memory.db import sqlite
from wakeful.memory.db.engine import Database
from wakeful.memory.stores.leases import LINGER, Leases, thread_lease


@pytest.mark.parametrize("skew", [-3600, 3600])
def test_a_lease_lingers_by_the_clock_of_the_database(tmp_path, monkeypatch, skew):
    now = time.time() + skew
    monkeypatch.setattr(sqlite, "clock", lambda _: now)
    with closing(Database(tmp_path / "mind.db")) as db, closing(Leases(db)) as leases:
        lease = thread_lease("ana", "main", "first")
        assert leases.take(lease)
        leases.linger(lease)
        assert leases.is_held(lease)
        now += LINGER + 1
        assert not leases.is_held(lease)
