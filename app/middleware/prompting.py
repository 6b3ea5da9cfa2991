"""Asks an agent's own model, with the mind's part of the prompt woven into the agent's messages."""

import json
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, cast

from langchain.agents.middleware import ModelRequest, ModelResponse
from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, SystemMessage, ToolMessage, messages_from_dict
from langchain_core.runnables.config import merge_configs, var_child_runnable_config
from langchain_core.tools import BaseTool
from langgraph.config import get_config

from wakeful.app.middleware.tooling import HostTools
from wakeful.cognition.rules import is_forbidden
from wakeful.graphs import prompts
from wakeful.graphs.episode import Episode
from wakeful.graphs.faculties import Faculties
from wakeful.graphs.gateway import UNSTREAMED
from wakeful.graphs.messages import for_sending_back, read_calls, visible
from wakeful.graphs.responders import Response, Workspace, brief
from wakeful.tools.steps import Steps, Wait

Send = Callable[[ModelRequest[Any]], Wait[Any]]
RETRIES = 5
"""How often a structured response that does not parse goes back to the model."""


class HostResponder:
    is_model = True

    def __init__(self, request: ModelRequest[Any], send: Send, tools: HostTools, *, drafts: bool) -> None:
        self._request = request
        self._send = send
        self._tools = tools
        self._drafts = drafts
        self._last: tuple[ModelResponse[Any], str] | None = None
        """The model's last response, and the draft that was read from it."""

    @classmethod
    def absent(cls) -> "HostResponder":
        """For the hooks that call no model."""
        return cls.__new__(cls)

    def respond(self, workspace: Workspace, episode: Episode, faculties: Faculties) -> Steps[Response]:
        brief(workspace, episode, faculties.stores.scope.now(), None)
        for _ in range(RETRIES):
            response = yield from self._ask(workspace, episode, faculties)
            message, *answers = response.result
            if response.structured_response is not None or not answers:
                break
            for each in response.result:
                episode.append(each)
        said = cast(AIMessage, message)
        calls, text = read_calls(said), visible(str(said.text))
        if answers:  # the calls were the structured response itself
            calls, text = [], text or json.dumps(calls[0].arguments, ensure_ascii=False)
            said = AIMessage(text)
        if text or calls:
            episode.append(for_sending_back(said, calls))
        self._tools.expect(calls)
        self._last = response, text
        return Response(text, calls)

    def reply(self, reply: AIMessage) -> ModelResponse[Any]:
        """The model's own response if that is what passed, under the id of its record."""
        if self._last is None or self._last[1] != reply.text:
            return ModelResponse([reply])
        response = self._last[0]
        message, *answers = response.result
        changes: dict[str, Any] = {"response_metadata": message.response_metadata | reply.response_metadata}
        if not answers:  # any calls beside the text were the mind's own, and have been run
            changes |= {"id": message.id if self._drafts else reply.id}
            if cast(AIMessage, message).tool_calls or message.text != reply.text:
                changes |= {"content": reply.text, "tool_calls": [], "additional_kwargs": {}}
        return ModelResponse([message.model_copy(update=changes), *answers], response.structured_response)

    def calls(self, episode: Episode) -> ModelResponse[Any]:
        """The message with the pending calls. Text beside them joins the agent's history, so it is checked too."""
        planned = next(m for m in reversed(messages_from_dict(episode.transcript)) if isinstance(m, AIMessage))
        message = self._last[0].result[0] if self._last else planned
        changes: dict[str, Any] = {"tool_calls": planned.tool_calls, "invalid_tool_calls": []}
        if is_forbidden(str(message.text), episode.trace.rules):
            changes["content"] = ""
        return ModelResponse([message.model_copy(update=changes)])

    def _ask(self, workspace: Workspace, episode: Episode, faculties: Faculties) -> Steps[ModelResponse[Any]]:
        request, offered = self._request, faculties.toolbox.offered()
        theirs = [tool for tool in request.tools if not isinstance(tool, BaseTool) or tool.name in offered]
        ours = [tool.schema for tool in offered.values() if tool.traits.internal]
        system = _joined(request.system_message or SystemMessage(""), prompts.SYSTEM, at_start=False)
        woven = _woven(request.messages, messages_from_dict(episode.transcript), episode.message.id)
        responses: list[ModelResponse[Any]] = []

        def exchange(tools: list[Any]) -> Steps[AIMessage]:
            wait = self._send(request.override(system_message=system, messages=woven, tools=tools))
            if not self._drafts or any(rule.withholds for rule in workspace.rules):
                wait = wait.within(partial(var_child_runnable_config.set, merge_configs(get_config(), UNSTREAMED)))
            try:
                responses.append((yield from wait))
            except NotImplementedError:
                if tools == theirs:
                    raise
                episode.trace.warn("The agent's model takes no tools, so it is not offered the mind's.")
                return (yield from exchange(theirs))
            return cast(AIMessage, responses[-1].result[0])

        calls = episode.trace.calls
        if len(calls) > 2:  # each prompt begins with the one before it, and a long run would hold them all
            calls[-2] = calls[-2].model_copy(update={"prompt": (), "tools": ()})
        messages, schemas = [system, *woven], [tool.schema for tool in offered.values()]
        yield from faculties.gateway.meter(
            request.model, messages, schemas, exchange([*theirs, *ours]), faculties.stores.budget, episode.trace
        )
        return responses[-1]


def _woven(theirs: Sequence[Any], transcript: list[BaseMessage], message: str) -> list[Any]:
    """The agent's messages, with the briefing before the user's, and what only the mind has seen where it happened."""
    briefing, _, *turn = transcript
    known = {m.tool_call_id for m in theirs if isinstance(m, ToolMessage)}
    asides: dict[str | None, list[BaseMessage]] = defaultdict(list)
    after = None
    for each in turn:
        ids = (
            [each.tool_call_id] if isinstance(each, ToolMessage) else [c["id"] for c in getattr(each, "tool_calls", ())]
        )
        if known.isdisjoint(ids):
            asides[after].append(each)
        else:
            after = ids[-1]
    asked = [at for at, each in enumerate(theirs) if isinstance(each, HumanMessage)]
    own = [at for at in asked if message.startswith(str(theirs[at].id))]
    if not own and after:  # the agent has summarised the start of this turn away, and it must not come back
        asides.pop(None, None)
    start = next(reversed(own or asked), 0)
    woven, due = list(theirs[:start]), asides[None]
    woven += [_joined(theirs[start], str(briefing.text), at_start=True)] if asked else [briefing, *theirs[:1]]
    for each in theirs[start + 1 :]:
        if isinstance(each, ToolMessage):
            due = due + asides[each.tool_call_id]
        else:
            woven, due = woven + due, []
        woven.append(each)
    return woven + due


def _joined(message: Any, text: str, *, at_start: bool) -> Any:
    """The message with our text added. Its blocks stay as they are, with their pictures and cache marks."""
    if isinstance(message.content, str):
        content: Any = "\n\n".join(filter(None, [text, message.content] if at_start else [message.content, text]))
    else:
        block = {"type": "text", "text": f"{text}\n\n" if at_start else f"\n\n{text}"}
        content = [block, *message.content] if at_start else [*message.content, block]
    return message.model_copy(update={"content": content})
