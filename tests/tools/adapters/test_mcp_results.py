import base64

import pytest
from mcp.types import CallToolResult

from wakeful.tools.adapters.mcp_results import blocks_of

DATA = base64.b64encode(b"a,b\n1,2").decode()
IMAGE = {"type": "image", "data": DATA, "mimeType": "image/png"}
SHOWN = {"type": "image", "base64": DATA, "mime_type": "image/png"}


def read(*content, **more):
    blocks = blocks_of(CallToolResult.model_validate({"content": list(content), **more}))
    return [block.get("text", block) for block in blocks]


def text(words):
    return {"type": "text", "text": words}


def resource(**fields):
    return {"type": "resource", "resource": {"uri": "file:///r", **fields}}


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (IMAGE, [SHOWN]),
        ({**IMAGE, "data": "A"}, ["[Damaged data of the type image/png, which cannot be shown]"]),
        (resource(text="Hello"), ["[The resource file:///r]\nHello"]),
        (resource(blob=DATA, mimeType="text/csv"), ["[The resource file:///r]", "a,b\n1,2"]),
        (resource(blob=DATA, mimeType="image/png"), ["[The resource file:///r]", SHOWN]),
        (
            resource(blob=DATA),
            ["[The resource file:///r]", "[7 bytes of application/octet-stream, which cannot be shown]"],
        ),
        (
            {"type": "resource_link", "uri": "file:///p", "name": "p", "mimeType": "image/png", "description": "Plan"},
            ["[A link to file:///p: p, image/png, Plan]"],
        ),
    ],
)
def test_each_kind_of_content_is_shown_or_named(content, expected):
    assert read(content) == expected


@pytest.mark.parametrize(
    ("texts", "structured"),
    [(['{\n "a": 1, "b": 2}'], {"b": 2, "a": 1}), (["5"], {"result": "5"}), (["1", "2"], {"result": [1, 2]})],
)
def test_structured_content_that_the_text_repeats_is_not_shown_twice(texts, structured):
    assert read(*map(text, texts), structuredContent=structured) == texts


@pytest.mark.parametrize(("structured", "expected"), [({"város": 1}, '{"város": 1}'), ({"rows": []}, '{"rows": []}')])
def test_structured_content_by_itself_is_shown_as_json(structured, expected):
    assert read(structuredContent=structured) == [expected]


def test_a_picture_is_not_repeated_as_base64_in_structured_content():
    assert read(IMAGE, structuredContent={"png": DATA}) == [SHOWN, '{"png": "(as above)"}']


def test_an_error_with_no_content_says_so():
    assert read(isError=True) == ["It failed, and the server gave no reason."]
