"""DeepSeek's client. Its own package reads `reasoning_content`, but does not send it back as the API demands."""

from langchain_deepseek import ChatDeepSeek

from wakeful.graphs.llm.compatible import KeepsReasoning


class DeepSeekChat(KeepsReasoning, ChatDeepSeek):
    always_reasons: bool = True
