"""Parses the Postgres URL. It may hold a password, so no error or repr shows it."""

from dataclasses import dataclass, field
from typing import Self

from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

from wakeful.cognition.types.errors import SettingsError

_SCHEMES = ("postgres", "postgresql", "postgresql+psycopg")


@dataclass(frozen=True)
class PostgresAddress:
    url: URL = field(repr=False)
    connections: int
    """The most that one mind keeps open."""

    @classmethod
    def read(cls, url: str, connections: int) -> Self:
        try:
            parsed = make_url(url.strip())
        except (ArgumentError, ValueError):  # whose messages quote it
            parsed = None
        # After a bare @ in a password, the rest would be taken for a host, and named in errors.
        if not parsed or parsed.drivername not in _SCHEMES or url.partition("?")[0].count("@") > 1:
            raise SettingsError(
                "The setting database_url is wrong: write postgresql://user:password@host:5432/database, "
                "with any @ in the password as %40."
            )
        return cls(parsed, connections)
