"""Wraps a LangChain tool, or a plain function, as a `Tool`."""

import asyncio
import json
from collections.abc import Callable, Mapping
from typing import Any

from langchain_core.messages import HumanMessage, ToolMessage
from langchain_core.tools import BaseTool, StructuredTool
from langchain_core.tools import Tool as SimpleTool
from langchain_core.tools import tool as from_function
from langchain_core.utils.function_calling import convert_to_openai_tool
from pydantic import BaseModel

from wakeful.cognition.rules.policy import Traits
from wakeful.cognition.types.attachments import MAX_ATTACHMENTS, Picture
from wakeful.cognition.types.calls import ToolCall, ToolResult
from wakeful.cognition.types.errors import InvalidInput, explain
from wakeful.cognition.types.schemas import schema_problem
from wakeful.memory.importers.attachments import read_base64
from wakeful.tools.base import Situation, Tool, closed, objection_of
from wakeful.tools.threads import wait

ToolLike = BaseTool | Callable[..., Any]
UNTRUSTED = {"wakeful": {"trust": "untrusted"}}
"""Marks a `ToolMessage` that holds outside text. A tool gives it as its artifact, the middleware as metadata."""


def adopt(given: ToolLike, timeout: float) -> Tool:
    tool = _as_tool(given)
    schema = closed(convert_to_openai_tool(tool))
    parameters = schema["function"]["parameters"]
    marks = tool.metadata or {}
    made_of_functions = isinstance(tool, StructuredTool | SimpleTool)
    is_sync = getattr(tool, "func", None) is not None or not made_of_functions
    is_async = getattr(tool, "coroutine", None) is not None or not made_of_functions

    def objection(arguments: dict[str, Any]) -> str | None:
        model = tool.tool_call_schema
        if isinstance(tool, SimpleTool) or not (isinstance(model, type) and issubclass(model, BaseModel)):
            return schema_problem(arguments, parameters)
        own = tool.get_input_schema()  # it has the tool's aliases and validators, but also any injected arguments
        model = own if issubclass(own, BaseModel) and own.model_fields.keys() == model.model_fields.keys() else model
        known = {*parameters.get("properties", {}), *(field.alias for field in model.model_fields.values())}
        if not parameters["additionalProperties"] and (extra := set(arguments) - known):
            return f"it takes no argument {', '.join(sorted(extra))}"
        return objection_of(model, arguments)

    def blocking(request: dict[str, Any]) -> Any:
        try:
            if is_sync:
                return tool.invoke(request)
        except NotImplementedError:
            if made_of_functions or not _overrides_arun(tool):
                raise
        return asyncio.run(tool.ainvoke(request))

    def perform(call: ToolCall, situation: Situation) -> ToolResult:
        request = {"type": "tool_call", "id": call.id, "name": call.name, "args": call.arguments}
        output = wait(
            lambda: blocking(request),
            (lambda: tool.ainvoke(request)) if is_async else None,
            timeout,
        )
        return result_of(output)

    return Tool(schema, objection, perform, traits_of(marks), marks.get("expect"))


def traits_of(marks: Mapping[str, Any] | None) -> Traits:
    return Traits(**{name: bool((marks or {}).get(name)) for name in ("read_only", "untrusted", "approval")})


def result_of(output: object) -> ToolResult:
    if not isinstance(output, ToolMessage):
        return ToolResult(text=str(output))
    result = _read(output).model_copy(update={"status": "failed" if output.status == "error" else "ok"})
    return result.model_copy(update={"trust": "untrusted"}) if is_untrusted(output) else result


def is_untrusted(message: ToolMessage) -> bool:
    marks = (each for each in (message.artifact, message.response_metadata) if isinstance(each, dict))
    return any(mark.get("wakeful") == UNTRUSTED["wakeful"] for mark in marks)


def _read(output: ToolMessage) -> ToolResult:
    """LangChain passes a list on as content blocks, though it may be the tool's own data."""
    if isinstance(output.content, str):
        return ToolResult(text=output.content)
    parts = [_part(block) for block in output.content]
    if not any(parts):
        return ToolResult(text=json.dumps(output.content, ensure_ascii=False, default=str))
    texts: list[str] = []
    pictures: list[Picture] = []
    for block, part in zip(output.content, parts, strict=True):
        if not isinstance(part, Picture):
            texts.append(json.dumps(block, ensure_ascii=False, default=str) if part is None else part)
        elif len(pictures) < MAX_ATTACHMENTS:
            pictures.append(part)
            texts.append("[A picture]")
        else:
            texts.append(f"[A picture is left out, being over the limit of {MAX_ATTACHMENTS}]")
    return ToolResult(text="\n".join(texts), pictures=tuple(pictures))


def _part(block: Any) -> str | Picture | None:
    """The text or the picture that a block holds, if it is such a block."""
    if not isinstance(block, dict):
        return None
    if block.get("type") == "text" and "text" in block:
        return str(block["text"])
    standard: Any = next(iter(HumanMessage([block]).content_blocks), {})
    url = str(standard.get("url", ""))
    if standard.get("type") not in ("image", "file") or not (standard.get("base64") or url.startswith("data:")):
        return None
    try:
        attachment = read_base64(str(standard.get("base64") or url), None, standard.get("mime_type"))
    except InvalidInput as error:
        return f"[{error}]"
    return attachment.picture or attachment.text


def _overrides_arun(tool: BaseTool) -> bool:
    """Whether a subclass has async code of its own. Without any, `ainvoke` would run its sync code a second time."""
    return next(owner for owner in type(tool).__mro__ if "_arun" in vars(owner)) is not BaseTool


def _as_tool(given: ToolLike) -> BaseTool:
    if isinstance(given, BaseTool):
        return given
    if not callable(given):
        raise InvalidInput(f"{given!r} is not a tool. Pass a LangChain tool or a function with a docstring.")
    try:
        return from_function(given)
    except ValueError as error:
        raise InvalidInput(f"Cannot make a tool of {given!r}: {explain(error)}") from error
