"""Conditions on the records table that several searches share."""

from datetime import datetime

from sqlalchemy import ColumnElement

from wakeful.memory.db.schema import records


def in_period(since: datetime | None, until: datetime | None) -> list[ColumnElement[bool]]:
    """From `since` up to but not including `until`. Either end may be open."""
    return [*([records.c.time >= since] if since else []), *([records.c.time < until] if until else [])]


def ascii_lower(text: str) -> str:
    """Lower case as SQL's `lower` makes it, which changes only ASCII letters."""
    return text.encode().lower().decode()
