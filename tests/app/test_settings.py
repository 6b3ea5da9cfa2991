import pytest

from wakeful import SettingsError
from wakeful.app.settings import load_settings


def test_arguments_come_before_the_environment_then_dotenv_then_the_file(config, monkeypatch, tmp_path):
    config.write_text(
        'user = "file"\ndaily_tokens = 1\nembedder = "file"\nmodel = "file"\n[attention]\nitems = 3\ntokens = 99'
    )
    (tmp_path / ".env").write_text(
        "WAKEFUL_USER=dotenv\nWAKEFUL_DAILY_TOKENS=2\nWAKEFUL_EMBEDDER=dotenv\nOTHER=1\nWAKEFUL_MODEL="
    )
    for name, value in {"USER": "environment", "DAILY_TOKENS": "3", "ATTENTION__ITEMS": "4"}.items():
        monkeypatch.setenv(f"WAKEFUL_{name}", value)
    settings = load_settings({"user": "argument", "attention": {"stay": 5}})
    assert (settings.user, settings.daily_tokens, settings.embedder, settings.model) == (
        "argument",
        3,
        "dotenv",
        "file",
    )
    assert (settings.attention.items, settings.attention.tokens, settings.attention.stay) == (4, 99, 5)


def test_files_saved_on_windows_read_the_same(config, tmp_path):
    config.write_bytes('\ufeffuser = "Zoë"\r\n[rules]\r\njudge = true\r\n'.encode())
    (tmp_path / ".env").write_bytes("\ufeffWAKEFUL_DAILY_TOKENS=7\r\n".encode())
    settings = load_settings({})
    assert (settings.user, settings.rules.judge, settings.daily_tokens) == ("Zoë", True, 7)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'modle = "x"', r"no setting modle \(did you mean model\?\)"),
        (b"[attention]\nitem = 3", r"no setting attention.item \(did you mean items\?\)"),
        (b"[attention]\nitems = 0", "attention.items is wrong"),
        (b"model = ", "line 1|end of document"),
        ('user = "x"'.encode("utf-16"), "not UTF-8"),
    ],
)
def test_a_bad_file_names_its_fault(config, content, cause):
    config.write_bytes(content)
    with pytest.raises(SettingsError, match=cause):
        load_settings({})


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        ("WAKEFUL_MODLE", "x", "no setting WAKEFUL_MODLE"),
        ("WAKEFUL_DAILY_TOKENS", "lots", "daily_tokens is wrong"),
        ("WAKEFUL_TIMEZONE", "Europe/Berln", "did you mean Europe/Berlin"),
        ("WAKEFUL_BASE_URL", "localhost:8080", "base_url is wrong"),
        ("WAKEFUL_RULES", "yes", "JSON"),
    ],
)
def test_a_bad_variable_names_its_fault(monkeypatch, name, value, cause):
    monkeypatch.setenv(name, value)
    with pytest.raises(SettingsError, match=cause):
        load_settings({})
