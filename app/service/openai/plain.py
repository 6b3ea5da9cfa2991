"""Passes a request to the mind's model with no memory, rules or tools of its own. Only the cost is stored."""

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, ToolMessage

from wakeful.app.mind import Mind
from wakeful.app.service.openai.request import Chat, Message, arguments_of
from wakeful.app.service.openai.response import Ending, Parts
from wakeful.cognition.types.errors import ModelError
from wakeful.cognition.types.trace import Log
from wakeful.graphs.cycle import prompts
from wakeful.graphs.cycle.attachments import with_pictures
from wakeful.graphs.llm.gateway import Audience
from wakeful.graphs.llm.request import Request
from wakeful.tools.threads import reporting


async def pass_through(chat: Chat, mind: Mind) -> Parts:
    has_begun = False
    async for part in reporting(lambda report: _ask(chat, mind, report if chat.stream and not chat.check else None)):
        if part is None and has_begun:
            raise ModelError("The model broke off in the middle of its reply. Try again.")
        if part:
            has_begun = True
            yield part


def _ask(chat: Chat, mind: Mind, audience: Audience | None) -> Ending:
    runtime, log, check = mind.runtime, Log(), chat.check
    if not runtime.has_model:
        raise ModelError("This request needs a language model. Run `wakeful init` to choose one.")
    tools = [tool.as_named(tool.function.name) for tool in chat.offered]
    told = [message.text for message in chat.system] or [prompts.PLAIN]
    told += [prompts.must_call([tool.function.name for tool in chat.offered])] * chat.must_call
    told += [prompts.reply_with(check.describe())] if check else []
    messages = [*map(_as_langchain, chat.spoken)]
    last = max((at for at, message in enumerate(messages) if isinstance(message, HumanMessage)), default=0)
    request = Request("act", "\n\n".join(told), messages[last:], messages[:last], tools)
    answer = runtime.gateway.call(request, runtime.stores(mind.user).budget, log, audience)
    text = check.unfenced(answer.text) if check else answer.text
    if check and not answer.calls and (problem := check.problem(text)):
        log.warn(f"The reply does not have the response_format: {problem}.")
    calls = [call for call in answer.calls if not call.defect]
    log.warn("A tool call was left out, since its arguments were cut off." if calls != answer.calls else None)
    return Ending(text, log.calls, {"passed_through": True, "warnings": log.warnings}, calls, answer.refused)


def _as_langchain(message: Message) -> BaseMessage:
    if message.role == "assistant":
        made = message.tool_calls or []
        calls = [{"id": call.id, "name": call.function.name, "args": arguments_of(call)} for call in made]
        return AIMessage(message.text, tool_calls=calls)
    attached = message.attachments()
    text = "\n\n".join(filter(None, [message.text, *(each.text for each in attached)]))
    said = HumanMessage(text) if message.role == "user" else ToolMessage(text, tool_call_id=message.tool_call_id or "")
    return with_pictures(said, [each.picture for each in attached if each.picture])
