"""The client for OpenAI and the servers that copy its API. It adds what LangChain's leaves out."""

from collections.abc import Mapping
from typing import Any, Literal

from langchain_core.language_models import LanguageModelInput
from langchain_core.messages import BaseMessage
from langchain_core.outputs import ChatGenerationChunk, ChatResult
from langchain_openai import ChatOpenAI
from langchain_openai.chat_models.base import BaseChatOpenAI

from wakeful.graphs.llm.reasoning_fields import REASONING, put_back, reasoning_in


class KeepsReasoning(BaseChatOpenAI):
    """Keeps the reasoning fields of a reply with its message, and sends them back to the model that wrote them."""

    limit_name: Literal["max_tokens", "max_completion_tokens"] = "max_tokens"
    always_reasons: bool = False
    """The server wants `reasoning_content` on every assistant message. Those from history get an empty one."""

    def _get_request_payload(
        self, input_: LanguageModelInput, *, stop: list[str] | None = None, **kwargs: Any
    ) -> dict[str, Any]:
        if self._use_responses_api({**self.model_kwargs, **kwargs}):
            # OpenAI would keep the conversation. Since it does not, the reasoning has to travel with the messages.
            stateless = {"store": False, "include": ["reasoning.encrypted_content"]}
            return super()._get_request_payload(input_, stop=stop, **stateless, **kwargs)
        payload = super()._get_request_payload(input_, stop=stop, **kwargs)
        if limit := payload.pop("max_completion_tokens", None) or payload.pop("max_tokens", None):
            payload[self.limit_name] = limit
        for message, sent in zip(self._convert_input(input_).to_messages(), payload["messages"], strict=True):
            put_back(message.additional_kwargs.get(REASONING, {}).get(self.model_name, {}), sent)
            if self.always_reasons and sent["role"] == "assistant":
                sent.setdefault("reasoning_content", "")
        return payload

    def _create_chat_result(self, response: Any, generation_info: dict[str, Any] | None = None) -> ChatResult:
        result = super()._create_chat_result(response, generation_info)
        whole = response if isinstance(response, dict) else response.model_dump(warnings=False)
        for generation, choice in zip(result.generations, whole["choices"], strict=True):
            self._keep(choice["message"], generation.message)
        return result

    def _convert_chunk_to_generation_chunk(
        self, chunk: dict[str, Any], default_chunk_class: type, base_generation_info: dict[str, Any] | None
    ) -> ChatGenerationChunk | None:
        generation = super()._convert_chunk_to_generation_chunk(chunk, default_chunk_class, base_generation_info)
        if generation and chunk.get("choices"):
            self._keep(chunk["choices"][0]["delta"], generation.message)
        return generation

    def _keep(self, written: Mapping[str, Any], message: BaseMessage) -> None:
        if reasoning := reasoning_in(written):
            message.additional_kwargs[REASONING] = {self.model_name: reasoning}
        if written.get("refusal"):  # LangChain drops it from a stream
            message.additional_kwargs["refusal"] = written["refusal"]


class CompatibleChat(KeepsReasoning, ChatOpenAI):
    pass
