"""Walks a JSON value for its texts or its keys."""

from collections.abc import Iterator


def strings(value: object) -> Iterator[str]:
    """Every text and number in a JSON value. Keys are left out, since they are our words or a tool's."""
    if isinstance(value, dict | list | tuple):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from strings(inner)
    elif isinstance(value, str | int | float) and not isinstance(value, bool):
        yield str(value)


def keys(value: object) -> Iterator[str]:
    """The keys of a JSON value, at any depth."""
    if isinstance(value, dict):
        yield from value
        value = list(value.values())
    for inner in value if isinstance(value, list) else ():
        yield from keys(inner)
