"""`Conflict`: a disputed fact, or a tool that missed its expectation. It stays open until it is resolved."""

from datetime import datetime

from wakeful.cognition.types.frozen import Frozen


class Conflict(Frozen):
    id: str
    about: str
    """The fact or tool that it concerns."""
    text: str
    """Written by Wakeful. It never quotes untrusted text, which would taint every turn that it came up in."""
    time: datetime
