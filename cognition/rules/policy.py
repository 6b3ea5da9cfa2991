"""The one policy: which tools are offered, and which calls need a person's approval."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from fnmatch import fnmatchcase

from pydantic import Field

from wakeful.cognition.language.words import caseless
from wakeful.cognition.types.calls import ToolCall
from wakeful.cognition.types.frozen import Frozen
from wakeful.cognition.types.json_values import strings

_ADDRESS = caseless(r"(?:https?://|\b(?=[\w-]+(?:\.[\w-]+)+))[^\s<>\"'`\]]+")
_URL = caseless(r"https?://")


class ActingSettings(Frozen):
    enabled: bool = Field(True, description="Offer tools to the model.")
    allow: tuple[str, ...] = Field(("*",), description="The only tools that may be used. Names may hold `*`.")
    deny: tuple[str, ...] = Field((), description="Tools that are neither offered nor run. This beats `allow`.")
    approval: tuple[str, ...] = Field((), description="Tools whose every call needs approval.")
    approve_in_chat: bool = Field(
        True, description="Let a bare yes, as the next message, answer a request for approval."
    )
    untrusted: tuple[str, ...] = Field((), description="Tools whose output is untrusted, beside those marked so.")
    actions_per_hour: int = Field(120, ge=0, description="How many calls one user's mind may make in any hour.")
    passes: int = Field(8, ge=1, le=200, description="How many rounds of tool calls one episode may make.")
    timeout: float = Field(60, gt=0, description="Seconds that one tool call may take.")
    result_tokens: int = Field(2000, ge=100, description="How much of a result the model is shown.")
    predict: bool = Field(True, description="Expect an outcome of each call, and act on misses.")

    def under_a_host(self) -> "ActingSettings":
        """For an agent that runs its own tools. It has its own limit on rounds, so ours is lifted unless it was set."""
        return self if "passes" in self.model_fields_set else self.model_copy(update={"passes": 200})


@dataclass(frozen=True)
class Traits:
    """What the policy knows of a tool. By default, it has outside effects and its output has the agent's trust."""

    read_only: bool = False
    untrusted: bool = False
    approval: bool = False
    internal: bool = False
    """It reaches nothing but the mind's own stores, which guard themselves."""
    bookkeeping: bool = False
    """The model need not read its result, if it succeeds."""
    once: bool = False
    """A second call would double what it stores. A regenerated turn that repeats the call gets the first result."""
    never_rests: bool = False
    """It is not paused after failures, since one bad page or command says nothing of the next."""
    run_by_caller: bool = False
    """An OpenAI client offers it, and decides for itself whether to run a call."""
    foreground: bool = False
    """It is offered only in a turn with the user."""
    background: bool = False
    """It is offered only in background episodes."""


def listed(name: str, patterns: tuple[str, ...]) -> bool:
    """Whether a tool's name matches any of the patterns, which may hold `*`."""
    return any(fnmatchcase(name, pattern) for pattern in patterns)


def needs_approval(
    call: ToolCall, traits: Traits, *, tainted: bool, given: Collection[str], in_doubt: bool, ran_before: bool
) -> str | None:
    """Why a person must approve the call, if one must.

    `given` are the addresses that the user or a source gave. `in_doubt` says that the same call has an unknown outcome,
    and `ran_before` that the tool ran for an earlier reply to the same message.
    """
    if traits.approval:
        return "this tool always needs approval" + ", and already ran for an earlier reply to this message" * ran_before
    if traits.internal:
        return None
    if in_doubt and not traits.read_only:
        return "the same call was made before, and its outcome is unknown"
    if ran_before and not traits.read_only:
        return "it has outside effects, and already ran for an earlier reply to this message"
    if tainted and not traits.read_only:
        return "it has outside effects, and this turn has read untrusted text"
    if tainted and any(address not in given for address in addresses_in(call)):
        return "neither the user nor a source gave this address, and this turn has read untrusted text"
    return None


def addresses(text: str) -> set[str]:
    """The web addresses in a text. One that ends a sentence or a bracket counts with and without that mark."""
    return {
        _plain(form) for found in _ADDRESS.findall(text) for form in (found, *map(found.rstrip, (".,;:!?", ".,;:!?)")))
    }


def addresses_in(call: ToolCall) -> set[str]:
    """What a call would fetch. An address runs to the end of its argument, since data may be put after a space."""
    return {_plain(text[url.start() :]) for text in strings(call.arguments) if (url := _URL.search(text))}


def _plain(address: str) -> str:
    return re.sub(r"(?i)^https?://", "", address.strip()).removesuffix("/")
