"""The allow and deny lists. Those in `config.toml` are read again when it changes, so a denial holds at once."""

from collections.abc import Callable

from wakeful.cognition.policy import ActingSettings, listed


class Lists:
    """An argument or a variable can narrow what the file permits, but never widen it."""

    def __init__(self, settings: ActingSettings, read_file: Callable[[], ActingSettings]) -> None:
        self._read_file = read_file
        at_start = read_file()
        self._allow = settings.allow if settings.allow != at_start.allow else ("*",)
        self._deny = settings.deny if settings.deny != at_start.deny else ()

    def current(self) -> Callable[[str], bool]:
        """Whether a tool of some name may be used now."""
        in_file = self._read_file()
        denied = (*self._deny, *in_file.deny)
        return lambda name: listed(name, self._allow) and listed(name, in_file.allow) and not listed(name, denied)
