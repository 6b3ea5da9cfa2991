"""Responders turn the workspace into a draft or tool calls. This one asks a model."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Protocol

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, messages_from_dict

from wakeful.cognition.attention.auction import Bid
from wakeful.cognition.attention.self_state import SelfState
from wakeful.cognition.rules.fences import fence
from wakeful.cognition.rules.verdicts import Rule
from wakeful.cognition.types.calls import ToolCall
from wakeful.cognition.types.records import NOTICE, Record
from wakeful.cognition.types.trust import ASSISTANT
from wakeful.graphs.cycle import prompts
from wakeful.graphs.cycle.episode import Episode
from wakeful.graphs.cycle.history import shortened
from wakeful.graphs.deliberation.graph import deliberate, with_dissent
from wakeful.graphs.faculties import Faculties
from wakeful.graphs.llm.request import Request


@dataclass(frozen=True)
class Workspace:
    """What a responder is given to go on."""

    message: Record
    items: Sequence[Bid]
    """The winners that it has not been shown yet, best first."""
    rules: Sequence[Rule]
    self_state: SelfState | None


@dataclass(frozen=True)
class Response:
    text: str
    calls: Sequence[ToolCall] = ()


class Responder(Protocol):
    is_model: bool
    """A model reads the history and can revise a draft, and its replies are worth recalling."""

    def respond(self, workspace: Workspace, episode: Episode, faculties: Faculties) -> Response: ...


class ModelResponder:
    is_model = True

    def respond(self, workspace: Workspace, episode: Episode, faculties: Faculties) -> Response:
        stores, trace = faculties.stores, episode.trace
        history = stores.records.get(episode.history)
        is_opening = not episode.transcript
        brief(workspace, episode, stores.scope.now(), history[-1].time if history else None)
        if is_opening and episode.deliberate:
            talk = [f"{record.speaker}: {_as_message(record, 1000).text}" for record in history[-6:]]
            text = deliberate(workspace.message.text, "\n".join([*talk, episode.briefing]), trace, faculties)
            episode.append(AIMessage(text))
            return Response(text)
        budget = faculties.gateway.history_tokens()
        request = Request(
            role="act",
            system=prompts.system(episode.instructions),
            history=[_as_message(record, budget) for record in history],
            turn=messages_from_dict(episode.transcript),
            tools=faculties.toolbox.schemas(),
        )
        audience = None if any(rule.withholds for rule in workspace.rules) else faculties.audience
        answer = faculties.gateway.call(request, faculties.budget(episode), trace, audience)
        if answer.text or answer.calls:
            episode.append(answer.message)
        trace.self_state = trace.self_state.model_copy(update={"load": round(answer.load, 3)})
        # After a failed check the dissent is left to the model, since a rule of form may leave no room for it.
        text = with_dissent(answer.text, trace.dissent) if answer.text and not trace.drafts else answer.text
        return Response(text, answer.calls)


def brief(workspace: Workspace, episode: Episode, now: datetime, last_spoke: datetime | None) -> None:
    """Open the transcript with the workspace and the message, or add what has won a place since."""
    if not episode.transcript:
        text = workspace.message.text
        episode.append(
            HumanMessage(prompts.briefing(now, last_spoke, workspace.self_state, workspace.rules, workspace.items))
        )
        episode.append(HumanMessage(prompts.errand(text) if episode.errand else text))
    elif workspace.items:
        episode.append(HumanMessage(prompts.news(workspace.items)))


def _as_message(record: Record, budget: int) -> BaseMessage:
    text = shortened(record, budget)
    if record.trust == "untrusted":
        text = fence(text, record.trust)
    if record.source == NOTICE:
        return HumanMessage(prompts.notice(record.time, text))
    return AIMessage(text) if record.speaker == ASSISTANT else HumanMessage(text)
