"""Reads the result of an MCP tool as LangChain content blocks. What a model cannot be shown is named in its place."""

import base64
import json
import re
from collections.abc import Iterator
from typing import Any

from mcp.types import (
    AudioContent,
    BlobResourceContents,
    CallToolResult,
    ContentBlock,
    EmbeddedResource,
    ImageContent,
    ResourceLink,
    TextContent,
    TextResourceContents,
)

Block = dict[str, str]
_TEXT_TYPE = re.compile(r"text/|application/(x-)?(json|xml|yaml|toml)|.*\+(json|xml)")


def blocks_of(result: CallToolResult) -> list[Block]:
    blocks = [block for content in result.content for block in _read(content)]
    if result.structured_content is not None and not _repeats(result.structured_content, result.content):
        text = json.dumps(result.structured_content, ensure_ascii=False)
        for encoded in filter(None, map(_encoded, result.content)):
            text = text.replace(json.dumps(encoded), '"(as above)"')
        blocks.append(_text(text))
    return blocks or [_text("It failed, and the server gave no reason." if result.is_error else "")]


def _read(content: ContentBlock) -> Iterator[Block]:
    match content:
        case TextContent():
            yield _text(content.text)
        case ImageContent() | AudioContent():
            yield _binary(content.data, content.mime_type)
        case ResourceLink():
            about = filter(None, [content.title or content.name, content.mime_type, content.description])
            yield _text(f"[A link to {content.uri}: {', '.join(about)}]")
        case EmbeddedResource(resource=TextResourceContents() as resource):
            yield _text(f"[The resource {resource.uri}]\n{resource.text}")
        case EmbeddedResource(resource=BlobResourceContents() as resource):
            yield _text(f"[The resource {resource.uri}]")
            yield _binary(resource.blob, resource.mime_type or "application/octet-stream")
        case _:
            yield _text(f"[Content of the kind {content.type}, which cannot be shown]")


def _binary(encoded: str, media_type: str) -> Block:
    try:
        data = base64.b64decode(encoded)
    except ValueError:
        return _text(f"[Damaged data of the type {media_type}, which cannot be shown]")
    if _TEXT_TYPE.match(media_type):
        return _text(data.decode(errors="replace"))
    if media_type.startswith("image/"):
        return {"type": "image", "base64": encoded, "mime_type": media_type}
    return _text(f"[{len(data):,} bytes of {media_type}, which cannot be shown]")


def _text(text: str) -> Block:
    return {"type": "text", "text": text}


def _encoded(content: ContentBlock) -> str | None:
    return getattr(content, "data", None) or getattr(getattr(content, "resource", None), "blob", None)


def _repeats(structured: Any, contents: list[ContentBlock]) -> bool:
    """Whether the text says the same already. Servers send both, and wrap a plain value as {"result": value}."""
    texts = [content.text for content in contents if isinstance(content, TextContent)]
    values = list(map(_parsed, texts))
    said = [*texts, *values, texts, values] if texts else []
    wrapped = list(structured.values()) if isinstance(structured, dict) and len(structured) == 1 else []
    return any(each in said for each in (structured, *wrapped))


def _parsed(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return text
