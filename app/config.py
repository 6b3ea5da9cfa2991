"""Reads and edits `config.toml`."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from wakeful.cognition.rules.policy import ActingSettings
from wakeful.cognition.types.errors import SettingsError, explain

CONFIG = "config.toml"


def read_config(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except UnicodeDecodeError as error:
        raise SettingsError(f"{path} is not UTF-8 text. Save it as UTF-8.") from error
    except (OSError, tomllib.TOMLDecodeError, RecursionError) as error:
        raise SettingsError(f"Cannot read {path}: {explain(error)}.") from error


def acting_in(path: Path) -> ActingSettings:
    """Read the [acting] section from the file, ignoring arguments and environment variables."""
    try:
        return ActingSettings.model_validate(read_config(path).get("acting", {}))
    except ValidationError as error:
        raise SettingsError(f"The [acting] section of {path} is wrong: {explain(error)}.") from None


def save_config(path: Path, values: Mapping[str, Any], section: str | None = None) -> None:
    """Set values, or remove those that are None, and keep the rest of the file as it was written."""
    import tomlkit

    document = tomlkit.parse(path.read_text(encoding="utf-8-sig") if path.exists() else "")
    table = document.setdefault(section, tomlkit.table()) if section else document
    for name, value in values.items():
        if value is None:
            table.pop(name, None)
        else:
            table[name] = value
    draft = path.with_suffix(".new")
    draft.touch(mode=0o600)  # it may hold a key
    draft.write_text(tomlkit.dumps(document), encoding="utf-8")
    draft.replace(path)
