"""The responder that asks the model, through the gateway."""

from langchain_core.messages import AIMessage, messages_from_dict

from wakeful.cognition.rules.fences import clip_fenced
from wakeful.graphs.cycle import prompts
from wakeful.graphs.cycle.attachments import with_own_attachments, with_tool_pictures
from wakeful.graphs.cycle.history import show
from wakeful.graphs.cycle.responders.base import Response
from wakeful.graphs.cycle.state import State
from wakeful.graphs.deliberation.graph import deliberate, with_dissent
from wakeful.graphs.dependencies import Dependencies
from wakeful.graphs.llm.request import Request


def ask_model(state: State, deps: Dependencies) -> Response:
    history = show(deps.stores.records.get(state.history), deps)
    if state.trigger.deliberate and not state.shown_passes:
        talk = [f"{each.record.speaker}: {clip_fenced(each.messages[-1].text, 450)}" for each in history[-6:]]
        text, update = deliberate(state.message.text, "\n".join([*talk, state.briefing]), state.self_state, deps)
        return Response(text, messages=[AIMessage(text)], update=update)
    briefing, message, *rest = messages_from_dict(state.transcript)
    message = with_own_attachments(message, state.message, deps) if state.attached else message
    earlier = [message for each in history for message in each.messages]
    rest = with_tool_pictures(rest, state.results, deps.stores.attachments)
    request = Request(
        role="act",
        system=prompts.system(state.trigger.instructions),
        history=earlier,
        turn=[*prompts.opening(briefing, earlier), message, *rest],
        tools=deps.toolbox.schemas(),
    )
    answer = deps.gateway.call(request, deps.budget, deps.log, deps.audience)
    return Response(
        # Dissent is not appended to a revised draft, since it might break the rule that sent the draft back.
        text=with_dissent(answer.text, state.dissent) if answer.text and not state.drafts else answer.text,
        calls=answer.calls,
        messages=[answer.message] if answer.text or answer.calls else [],
        update={"self_state": state.self_state.model_copy(update={"load": round(answer.load, 3)})},
        refused=answer.refused,
    )
