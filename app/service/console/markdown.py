"""Renders a model's Markdown. Raw HTML stays text, a picture becomes a link, and a link shows its host."""

from collections.abc import Sequence
from urllib.parse import urlsplit

from markdown_it import MarkdownIt
from markdown_it.renderer import RendererHTML
from markdown_it.token import Token
from markdown_it.utils import EnvType, OptionsDict
from markupsafe import Markup

_LINK = Markup('<a href="{0}" title="{0}" target="_blank" rel="noopener noreferrer">')
_HOST = Markup(' <bdi class="host">({})</bdi>')
_CODE = Markup(
    '<div class="code"><p class="spread details"><span>{}</span>'
    '<button type="button" class="small plain" data-copy aria-label="Copy the code">Copy</button></p>'
    '<pre tabindex="0"><code>{}</code></pre></div>'
)


def host_of(address: str) -> str | None:
    """Where a link leads. None unless it is a web or mail address, so that no reply can link into the console."""
    try:
        parts = urlsplit(address)
    except ValueError:
        return None
    return {"http": parts.hostname, "https": parts.hostname, "mailto": parts.path}.get(parts.scheme) or None


class _Renderer(RendererHTML):
    """Each method renders the tokens of its name."""

    def link_open(self, tokens: Sequence[Token], idx: int, options: OptionsDict, env: EnvType) -> str:
        """Only the outer one of two nested links is a link."""
        env["links"].append(address := str(tokens[idx].attrs["href"]))
        return str(_LINK.format(address)) if host_of(address) and len(env["links"]) == 1 else ""

    def link_close(self, tokens: Sequence[Token], idx: int, options: OptionsDict, env: EnvType) -> str:
        if not (host := host_of(address := env["links"].pop())) or env["links"]:
            return ""
        is_its_own_text = tokens[idx].info == "auto" and tokens[idx - 1].content == address and "@" not in address
        return "</a>" if is_its_own_text else f"</a>{_HOST.format(host)}"

    def image(self, tokens: Sequence[Token], idx: int, options: OptionsDict, env: EnvType) -> str:
        """Render a picture as a link. Loading it could leak data that the model had put in its URL."""
        address, label = str(tokens[idx].attrs["src"]), Markup("Picture: {}").format(tokens[idx].content or "untitled")
        if env["links"] or not (host := host_of(address)):
            return str(label)
        return f"{_LINK.format(address)}{label}</a>{_HOST.format(host)}"

    def fence(self, tokens: Sequence[Token], idx: int, options: OptionsDict, env: EnvType) -> str:
        return str(_CODE.format(tokens[idx].info.strip()[:30], tokens[idx].content.removesuffix("\n")))

    code_block = fence

    def table_open(self, tokens: Sequence[Token], idx: int, options: OptionsDict, env: EnvType) -> str:
        return '<div class="wide-table" tabindex="0" role="group" aria-label="Table"><table>'

    def table_close(self, tokens: Sequence[Token], idx: int, options: OptionsDict, env: EnvType) -> str:
        return "</table></div>"

    def td_open(self, tokens: Sequence[Token], idx: int, options: OptionsDict, env: EnvType) -> str:
        """The alignment becomes a class, since the CSP allows no inline style."""
        alignment = str(tokens[idx].attrs.get("style", "")).removeprefix("text-align:")
        return f'<{tokens[idx].tag} class="{alignment}">'

    th_open = td_open


class _Parser(MarkdownIt):
    def validateLink(self, url: str) -> bool:  # noqa: N802 (the library's name)
        return host_of(url) is not None


_PARSER = _Parser("js-default", {"breaks": True, "linkify": True}, renderer_cls=_Renderer)
_PARSER.linkify.set({"fuzzy_link": False, "fuzzy_email": False})  # type: ignore[union-attr]  # or notes.md is a link


def markdown(text: str) -> Markup:
    return Markup(_PARSER.render(text, {"links": []}))


def unformatted(text: str) -> str:
    """The words of a reply's start without their Markdown, for one line of a list."""
    parts = (part for block in _PARSER.parse(text[:1000]) for part in block.children or [block])
    return " ".join("".join(part.content or " " * (part.block or "break" in part.type) for part in parts).split())
