"""OpenAI's `/v1/models` and `/v1/chat/completions`, so that any OpenAI client can talk to a mind."""

from typing import Annotated, Any, cast

from fastapi import APIRouter, Header
from fastapi.responses import JSONResponse, Response

from wakeful.app.service.dependencies import Caller, CurrentService
from wakeful.app.service.openai.plain import pass_through
from wakeful.app.service.openai.request import Chat
from wakeful.app.service.openai.response import Completion, Ending
from wakeful.app.service.openai.turn import ClientTurn
from wakeful.app.service.sse import event_source, run_detached
from wakeful.cognition.language.chat_uis import is_ui_task_prompt
from wakeful.cognition.types.errors import NotFound
from wakeful.cognition.types.limits import accept_name

router = APIRouter(prefix="/v1", tags=["OpenAI"])
MIND, PLAIN = "wakeful", "wakeful-plain"
MODELS = {name: {"id": name, "object": "model", "created": 0, "owned_by": "wakeful"} for name in (MIND, PLAIN)}
MaybeHeader = Annotated[str | None, Header()]


@router.get("/models")
async def list_models() -> dict[str, Any]:
    return {"object": "list", "data": list(MODELS.values())}


@router.get("/models/{model}")
async def get_model(model: str) -> dict[str, Any]:
    if model not in MODELS:
        raise NotFound(f"The models here are {MIND} and {PLAIN}.")
    return MODELS[model]


@router.post("/chat/completions", responses={200: {"content": {"text/event-stream": {}}}})
async def complete_chat(
    chat: Chat,
    mind: Caller,
    service: CurrentService,
    x_wakeful_thread: MaybeHeader = None,
    x_stainless_retry_count: MaybeHeader = None,
) -> Response:
    """Take one turn. A stream begins with the first checked text, so a failure before that has its own status."""
    thread = None if x_wakeful_thread is None else accept_name(x_wakeful_thread, "thread")
    if chat.model == PLAIN or _is_a_ui_prompt(chat):
        completion, parts = Completion(PLAIN), pass_through(chat, mind)
    else:
        is_retry = x_stainless_retry_count not in (None, "0")  # OpenAI's own clients count their tries
        completion, parts = Completion(MIND), ClientTurn(chat, mind, thread, is_retry=is_retry).run()
    parts = run_detached(parts, mind.user, service)
    first = await anext(parts)
    if not chat.stream:
        return JSONResponse(completion.whole(cast(Ending, first)))
    with_usage = bool(chat.stream_options and chat.stream_options.include_usage)
    return event_source(completion.chunks(first, parts, with_usage=with_usage))


def _is_a_ui_prompt(chat: Chat) -> bool:
    """Whether a chat UI sent this for itself, such as to get a title. It may be in the last or the system message."""
    *earlier, last = chat.spoken
    asked = [last] if earlier or chat.tools else [last, *chat.system[:1]]
    return last.role == "user" and any(is_ui_task_prompt(message.text) for message in asked)
