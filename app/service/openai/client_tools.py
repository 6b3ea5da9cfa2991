"""The tools that a client offers and runs itself.

A call to one suspends the turn, and is handed back under an id that names its episode and step. The request that
brings the results takes the turn up again from the journal.
"""

import re
from collections.abc import Collection
from itertools import takewhile
from typing import Any, cast

from wakeful.app.service.openai.request import Chat, Message, arguments_of
from wakeful.cognition.rules.policy import Traits
from wakeful.cognition.types.calls import ToolCall, ToolResult
from wakeful.cognition.types.episodes import PlannedCall
from wakeful.cognition.types.errors import InvalidInput
from wakeful.graphs.cycle.plans import not_run
from wakeful.memory.home import Stores
from wakeful.tools.base import Situation, Suspended, Tool

_TRAITS = Traits(untrusted=True, never_rests=True, run_by_caller=True)
_CALL_ID = re.compile(r"call_([0-9a-f]{16})_\d+")


class ClientTools:
    def __init__(self, chat: Chat, taken: Collection[str]) -> None:
        """A tool whose name is `taken` by one of the mind's own is offered with a prefix."""
        self._offered = {
            f"client_{name}"[:64] if (name := tool.function.name) in taken else name: tool for tool in chat.offered
        }
        latest = takewhile(lambda message: message.role == "tool", reversed(chat.spoken))
        self._results: dict[str, Message] = {message.tool_call_id or "": message for message in latest}
        self._messages = chat.spoken
        self._earlier: list[tuple[str, dict[str, Any], Message]] = []

    def answer_repeated_calls(self) -> None:
        """For a regenerated reply: a call that the request already has a result for is not handed back again."""
        turn = [*takewhile(lambda message: message.role != "user", reversed(self._messages))][::-1]
        results = {message.tool_call_id: message for message in turn}
        made = (call for message in turn for call in message.tool_calls or () if call.id in results)
        self._earlier = [(call.function.name, arguments_of(call), results[call.id]) for call in made]

    @property
    def tools(self) -> list[Tool]:
        return [
            Tool(tool.as_named(name), lambda _: None, self._perform, _TRAITS) for name, tool in self._offered.items()
        ]

    def episode_answered(self, stores: Stores) -> str | None:
        """The episode whose calls the request brings the results of, if it ends in results."""
        if not self._results:
            return None
        named = _CALL_ID.fullmatch(next(iter(self._results)))
        if not (named and (stored := stores.episodes.get(named[1])) and stored.message):
            raise InvalidInput("The tool_call_id is not one that was handed out here. Send the user's message again.")
        waiting = [] if stored.finished else [call.id for call in self.waiting(stored.id, stores)]
        if (missing := set(waiting) - set(self._results)) and len(missing) < len(waiting):
            raise InvalidInput(f"Every tool call needs its result, and {min(missing)} has none.")
        return stored.id

    def waiting(self, episode: str, stores: Stores) -> list[ToolCall]:
        """The calls that the client has to run, under its own names for them."""
        return [
            ToolCall(id=_id(episode, call), name=self._offered[call.name].function.name, arguments=call.arguments)
            for plan in stores.journal.plans(episode)[-1:]
            for call in plan.calls
            if call.name in self._offered
            and not (not_run(call, stores.approvals) or stores.journal.result(episode, call.step))
        ]

    def _perform(self, call: ToolCall, situation: Situation) -> ToolResult:
        result = self._results.get(_id(situation.trace.episode, cast(PlannedCall, call))) or self._take_earlier(call)
        if not result:
            raise Suspended
        attached = result.attachments()
        text = "\n".join(filter(None, [result.text, *(each.text for each in attached)]))
        return ToolResult(text=text, pictures=tuple(each.picture for each in attached if each.picture))

    def _take_earlier(self, call: ToolCall) -> Message | None:
        for at, (name, arguments, _) in enumerate(self._earlier):
            if (name, arguments) == (self._offered[call.name].function.name, call.arguments):
                return self._earlier.pop(at)[2]
        return None


def _id(episode: str, call: PlannedCall) -> str:
    return f"call_{episode}_{call.step}"
