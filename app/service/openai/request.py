"""The body of a chat completion request."""

import json
from functools import cached_property
from typing import Any, Literal

from langchain_core.messages import HumanMessage
from pydantic import BaseModel, Field, ValidationError, field_validator

from wakeful.cognition.language.chat_uis import MessageParts, split_message
from wakeful.cognition.types.attachments import Attachment
from wakeful.cognition.types.checks import JsonCheck
from wakeful.cognition.types.errors import InvalidInput, explain
from wakeful.cognition.types.limits import MAX_NESTING, is_too_deep, storable
from wakeful.graphs.cycle.arrival import attachments_in

NAME = r"^[A-Za-z0-9_-]{1,64}$"


class Part(BaseModel, extra="allow"):
    type: str
    text: str = ""


class Called(BaseModel):
    name: str
    arguments: str = "{}"


class Call(BaseModel):
    id: str
    function: Called


class Message(BaseModel):
    role: Literal["system", "developer", "user", "assistant", "tool", "function"]
    content: str | list[Part] | None = None
    tool_calls: list[Call] | None = None
    tool_call_id: str | None = None

    @property
    def _texts(self) -> list[str]:
        parts = [part.text for part in self.content] if isinstance(self.content, list) else [self.content]
        return [storable(part) for part in parts if part]

    @property
    def text(self) -> str:
        return "\n".join(self._texts)

    @cached_property
    def parts(self) -> MessageParts:
        return split_message(*self._texts)

    @property
    def files(self) -> list[dict[str, Any]]:
        parts = self.content if isinstance(self.content, list) else []
        return [part.model_dump(exclude={"text"}) for part in parts if part.type not in ("text", "refusal")]

    def attachments(self) -> list[Attachment]:
        return attachments_in(HumanMessage([*self.files])) if self.files else []


class Function(BaseModel):
    name: str = Field(pattern=NAME)
    description: str | None = None
    parameters: dict[str, Any] | None = None

    @field_validator("parameters")
    @classmethod
    def _is_shallow(cls, parameters: dict[str, Any] | None) -> dict[str, Any] | None:
        if is_too_deep(parameters):
            raise ValueError(f"it is nested over {MAX_NESTING} deep")
        return parameters


class OfferedTool(BaseModel):
    type: Literal["function"] = "function"
    function: Function

    def as_named(self, name: str) -> dict[str, Any]:
        function, parameters = self.function, self.function.parameters or {"type": "object", "properties": {}}
        described = {"name": name, "description": function.description or "", "parameters": parameters}
        return {"type": "function", "function": described}


class Schema(BaseModel):
    schema_: dict[str, Any] | None = Field(None, alias="schema")


class ResponseFormat(BaseModel):
    type: Literal["text", "json_object", "json_schema"]
    json_schema: Schema | None = None


class StreamOptions(BaseModel):
    include_usage: bool | None = None


class Chat(BaseModel):
    """Other fields, such as `temperature`, `max_tokens` and `user`, are accepted and have no effect."""

    model: str | None = None
    messages: list[Message] = Field(min_length=1)
    tools: list[OfferedTool] | None = None
    tool_choice: Literal["auto", "none", "required"] | OfferedTool | None = None
    response_format: ResponseFormat | None = None
    stream: bool | None = None
    stream_options: StreamOptions | None = None
    n: Literal[1] | None = None

    @property
    def system(self) -> list[Message]:
        return [message for message in self.messages if message.role in ("system", "developer")]

    @property
    def spoken(self) -> list[Message]:
        spoken = [message for message in self.messages if message.role in ("user", "assistant", "tool")]
        if not spoken or spoken[-1].role == "assistant":
            raise InvalidInput("The last message must be the user's, or a tool's result.")
        return spoken

    @property
    def offered(self) -> list[OfferedTool]:
        tools, choice = self.tools or [], self.tool_choice
        if not isinstance(choice, OfferedTool):
            return [] if choice == "none" else tools
        if chosen := [tool for tool in tools if tool.function.name == choice.function.name]:
            return chosen
        raise InvalidInput(f"tool_choice names {choice.function.name}, which is not among the tools.")

    @property
    def must_call(self) -> bool:
        return bool(self.tools) and self.tool_choice not in (None, "auto", "none")

    @property
    def check(self) -> JsonCheck | None:
        if not (asked := self.response_format) or asked.type == "text":
            return None
        try:
            return JsonCheck(json_schema=(asked.json_schema and asked.json_schema.schema_) or {"type": "object"})
        except ValidationError as error:
            raise InvalidInput(f"The response_format is wrong: {explain(error)}") from error


def arguments_of(call: Call) -> dict[str, Any]:
    try:
        arguments = dict(json.loads(call.function.arguments or "{}"))
    except (ValueError, TypeError, RecursionError) as error:
        raise InvalidInput("The arguments of a tool call must be a JSON object.") from error
    if is_too_deep(arguments):
        raise InvalidInput(f"The arguments of a tool call are nested over {MAX_NESTING} deep.")
    return arguments
