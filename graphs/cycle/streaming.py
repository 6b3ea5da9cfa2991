"""Passes a reply on a sentence at a time, as the model writes it and the checks allow."""

from contextvars import copy_context

from langchain_core.messages import AIMessageChunk
from langgraph.config import get_config
from langgraph.graph.message import push_message

from wakeful.cognition.language.words import sentence_starts
from wakeful.cognition.rules.streaming import (
    claims_an_action,
    continued,
    has_grown_enough,
    keeps_the_rules,
    needs_whole_draft,
    up_to,
)
from wakeful.graphs.cycle import prompts
from wakeful.graphs.cycle.state import State
from wakeful.graphs.dependencies import Dependencies, Reader
from wakeful.graphs.llm.gateway import Audience
from wakeful.memory.stores.episodes import reply_id

STARTED_AGAIN = "The model broke off and started again, so the reply may repeat itself."


class Release:
    """Listens to one response of the model, and gives the turn's reader each sentence that no check can change."""

    def __init__(self, state: State, deps: Dependencies) -> None:
        self._state = state
        self._deps = deps
        self.released = self._before = state.released
        self._draft = ""
        self._weighed = 0
        """How many characters of the draft have been checked for release."""

    @property
    def audience(self) -> Audience | None:
        """The callback for the model's text, or None to not stream.

        Drafts are not streamed while a rule forbids content.
        """
        deps, rules = self._deps, self._state.rules
        if deps.audience:
            return None if any(rule.withholds for rule in rules) else deps.audience
        return self._hear if deps.reader and not needs_whole_draft(rules) else None

    def completed(self, draft: str) -> str:
        """The whole reply: the text that was already released, continued by this final draft."""
        whole = continued(self._before, draft)
        return whole if whole.startswith(self.released) else continued(self.released, draft)

    def _hear(self, piece: str | None) -> None:
        if piece is None:
            self._deps.log.warn(STARTED_AGAIN if self.released != self._before else None)
            self._before, self._draft, self._weighed = self.released, "", 0
            return
        self._draft += piece
        for end in sentence_starts(self._draft, self._weighed):
            if not has_grown_enough(self._weighed, end):
                continue
            self._weighed, start = end, continued(self._before, up_to(self._draft, end))
            if len(start) > len(self.released) and self._deps.reader and self._may_go(start):
                self._deps.reader(AIMessageChunk(content=start[len(self.released) :], id=reply_id(self._state.episode)))
                self.released = start

    def _may_go(self, start: str) -> bool:
        if self._deps.settings.rules.promises and claims_an_action(start):
            return False
        return keeps_the_rules(start, self._state.rules) and not prompts.may_be_a_copy(start, self._state.briefing)


def hosts_reader() -> Reader | None:
    """A reader that writes to LangGraph's `messages` stream mode, or None if the run is not streamed in that mode.

    LangGraph has no public way to ask for the mode, so this looks for its callback handler.
    """
    callbacks = get_config().get("callbacks")
    if not any(type(each).__name__ == "StreamMessagesHandler" for each in getattr(callbacks, "handlers", ())):
        return None
    context = copy_context()  # the model's text arrives on another thread
    return lambda chunk: context.copy().run(push_message, chunk, state_key=None)
