import sys

import pytest

from support.indexes import crates
from wakeful import SettingsError
from wakeful.app.settings import load_settings


@pytest.mark.parametrize(
    ("setting", "url"),
    [
        ("database_url", "mysql://ana:heron@127.0.0.1/db"),
        ("database_url", "host=127.0.0.1 password=heron"),
        ("database_url", "postgresql://ana:x@heron@127.0.0.1/db"),
        ("database_url", "postgresql://ana:heron/db"),
        ("chroma_url", "ana:heron@127.0.0.1:8000"),
        ("chroma_url", "http://ana:heron/x@127.0.0.1"),
    ],
)
def test_a_wrong_address_is_refused_without_being_shown(open_mind, setting, url):
    with pytest.raises(SettingsError, match=f"{setting} is wrong") as raised:
        open_mind(**{setting: url})
    assert "heron" not in f"{raised.value} {raised.value.__context__} {load_settings({setting: url})!r}"


def test_without_the_extra_the_error_says_what_to_install(open_mind, monkeypatch):
    monkeypatch.setitem(sys.modules, "langgraph.checkpoint.postgres", None)
    with pytest.raises(SettingsError, match=r"pip install '\.\[postgres\]'"):
        open_mind(database_url="postgresql://127.0.0.1:1/db")


def test_a_server_that_is_not_chroma_costs_no_hit_and_its_password_is_not_logged(open_mind, site, caplog):
    caplog.set_level("INFO")
    mind = open_mind(chroma_url=site.url.replace("//", "//ana:heron@"))
    mind.memory.ingest(crates(0, 260))
    assert mind.memory.recall("Crate 7")[0].id == "7"
    assert ("Chroma server cannot be used" in caplog.text, "heron" in caplog.text) == (True, False)
