"""Errors, sorted by who can fix them. Each message is one line that says what to do."""


class WakefulError(Exception):
    """The base of every error that Wakeful raises on purpose."""

    episode: str | None = None
    """The turn that the error interrupted, if any. Ask again with this id to finish it."""


class InvalidInput(WakefulError, ValueError):
    """The caller passed something that cannot be used. Nothing was stored."""


class InputTooLarge(InvalidInput):
    """A message or record is over the size limit. Nothing was stored."""


class NotFound(WakefulError, LookupError):
    """Nothing of this user's has that id."""


class SettingsError(WakefulError):
    """A setting is unknown or has a value that cannot be used."""


class StoreError(WakefulError):
    """The home or its database cannot be read or written."""


class ThreadBusy(WakefulError):
    """Another turn held the thread for too long. The message was not accepted."""


class ModelError(WakefulError):
    """No model gave a usable answer."""


class BudgetExceeded(WakefulError):
    """A call would pass the daily token cap, so it was not sent."""


class Paused(WakefulError):
    """Background work was paused. The heartbeat continues it after `resume`."""


def explain(error: BaseException, limit: int = 300) -> str:
    """Any exception as one short line."""
    from pydantic import ValidationError  # here, so that `wakeful --help` can import the errors without it

    if isinstance(error, ValidationError):
        text = "; ".join(
            f"{'.'.join(map(str, found['loc']))}: {found['msg'].removeprefix('Value error, ')}".removeprefix(": ")
            for found in error.errors()
        )
    else:
        text = str(error) or type(error).__name__
    line = " ".join(text.split())
    return line if len(line) <= limit else line[: limit - 1] + "…"
