import lxml.html
from hypothesis import example, given
from hypothesis import strategies as st

from wakeful.app.service.console.markdown import markdown, unformatted

PIECES = [
    *[
        "[",
        "]",
        "(",
        ")",
        "![",
        "<",
        ">",
        '"',
        "'",
        "`",
        "```",
        "*",
        "|",
        "|-|",
        "\\",
        "&",
        "#",
        "- ",
        " ",
        "\n",
        "\n\n",
    ],
    *["https://a.example", "](https://b.example)", "](javascript:x)", "](/ui)", "<a@c.example>", "<img src=x>", "[::"],
]
TAGS = "div p span a bdi br em strong code pre button ul ol li blockquote hr table thead tbody tr th td h1 h2 h3 h4"


@given(st.lists(st.sampled_from(PIECES), max_size=20).map("".join))
@example("[us at <help@example.com>](https://example.com)")
def test_any_text_renders_as_harmless_html(text):
    shown = lxml.html.fragment_fromstring(str(markdown(text)), create_parent="div")
    assert {element.tag for element in shown.iter()} <= set(TAGS.split())
    assert [link for link in shown.iter("a") if not link.get("href").startswith(("https://", "mailto:"))] == []
    assert shown.xpath("//a//a") == []
    assert "\n" not in unformatted(text)
