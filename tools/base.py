"""`Tool`, the context that a tool is called with, and the `builtin` decorator."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from langchain_core.utils.function_calling import convert_to_openai_tool
from pydantic import BaseModel, ValidationError

from wakeful.cognition.attention.prediction import Expect
from wakeful.cognition.rules.policy import Traits
from wakeful.cognition.types.calls import ToolCall, ToolResult
from wakeful.cognition.types.errors import explain
from wakeful.cognition.types.records import Record
from wakeful.cognition.types.trace import Log, Trace
from wakeful.memory.home import Stores
from wakeful.tools.sensors.settings import CalendarSettings

Arguments = TypeVar("Arguments", bound=BaseModel)


class ToolFailure(Exception):
    """A tool could not do what was asked. The model reads the message as it is."""


class Suspended(Exception):
    """A host's tool has paused its graph, and will be run again from its start. The cause is the host's signal."""


@dataclass(frozen=True)
class Situation:
    """The context of a tool call. The model can set none of it."""

    stores: Stores
    message: Record
    trace: Trace
    """The episode so far."""
    log: Log
    """Where warnings go."""
    tainted: bool
    evidence: Sequence[str]
    """The ids of the records that the model has been shown, and so may quote."""
    background: bool = False
    goal: str | None = None
    """The id of the goal that this episode works on."""
    attempts: Sequence[str] = ()
    """The ids of earlier episodes on this message, if the reply is being regenerated."""
    approved: bool = False
    """The user has approved this exact call."""
    keeps_output: bool = True
    """False while a host may still redact the output, which is then stored later."""
    result_tokens: int = 2000
    """How much of a result the model is shown."""
    deliberate: Callable[[str], str] | None = None
    calendars: Sequence[CalendarSettings] = ()

    @property
    def needs_backing(self) -> bool:
        """Outside text may be steering the model, so only what is in the user's own words may be kept."""
        return self.tainted and not self.approved


Perform = Callable[[ToolCall, Situation], ToolResult]


@dataclass(frozen=True)
class Tool:
    schema: dict[str, Any]
    """In OpenAI's form, which every LangChain model accepts."""
    objection: Callable[[dict[str, Any]], str | None]
    """Validates arguments, and returns what is wrong with them, if anything."""
    perform: Perform
    traits: Traits
    expect: Expect = None
    is_backed: Callable[[dict[str, Any], Situation], bool] | None = None
    """For a tool that stores something: whether the user's words back these arguments. If not, the model is asked
    for them again, without the untrusted text."""

    @property
    def name(self) -> str:
        return str(self.schema["function"]["name"])


def closed(schema: dict[str, Any]) -> dict[str, Any]:
    """The tool schema with `additionalProperties` false, unless it sets that itself."""
    parameters = {"additionalProperties": False, **schema["function"].get("parameters", {"type": "object"})}
    return {**schema, "function": {**schema["function"], "parameters": parameters}}


def objection_of(model: type[BaseModel], arguments: dict[str, Any]) -> str | None:
    try:
        model.model_validate(arguments)
    except ValidationError as error:
        return explain(error)
    return None


def builtin(
    model: type[Arguments], is_backed: Callable[[Arguments, Situation], bool] | None = None, **traits: bool
) -> Callable[[Callable[[Arguments, Situation], ToolResult]], Tool]:
    """Make a tool of a function. Its name and docstring are what the model reads. It is internal unless marked."""

    def make(function: Callable[[Arguments, Situation], ToolResult]) -> Tool:
        schema = _without_bounds(convert_to_openai_tool(model))
        schema["function"].update(
            name=function.__name__, description=" ".join((inspect.getdoc(function) or "").split())
        )
        return Tool(
            schema=closed(schema),
            objection=lambda arguments: objection_of(model, arguments),
            perform=lambda call, situation: function(model.model_validate(call.arguments), situation),
            traits=Traits(**{"internal": True, **traits}),
            is_backed=is_backed and (lambda given, situation: is_backed(model.model_validate(given), situation)),
        )

    return make


def _without_bounds(schema: Any) -> Any:
    """The schema without bounds, defaults and null types, to save tokens. Calls are still validated against them."""
    if not isinstance(schema, dict):
        return schema
    if "anyOf" in schema and schema["anyOf"][1:] == [{"type": "null"}]:
        schema = {**schema["anyOf"][0], **{key: value for key, value in schema.items() if key != "anyOf"}}
    dropped = ("minLength", "maxLength", "minItems", "maxItems", "pattern", "minimum", "maximum", "default")
    kept = {key: _without_bounds(value) for key, value in schema.items() if key not in dropped}
    if isinstance(fields := schema.get("properties"), dict):  # a field may itself be called "pattern" or "default"
        kept["properties"] = {name: _without_bounds(field) for name, field in fields.items()}
    return kept
