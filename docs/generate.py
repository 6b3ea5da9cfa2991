"""Fills the generated parts of these pages from the code. A test checks that they are current."""

import re
from collections.abc import Iterator
from pathlib import Path

import tomlkit
import typer
from pydantic import BaseModel

from wakeful.app import hosted
from wakeful.app.cli import app
from wakeful.app.settings import Settings


def diagram(graph) -> Iterator[str]:
    yield "```mermaid\nflowchart LR"
    for edge in sorted(graph.get_graph().edges):
        if not (edge.source.startswith("__") or edge.target.startswith("__")):
            yield f"  {edge.source} {'-.->' if edge.conditional else '-->'} {edge.target}"
    yield "```"


def settings(model: type[BaseModel] = Settings, title: str = "Top level") -> Iterator[str]:
    sections = {name: type(f.default) for name, f in model.model_fields.items() if isinstance(f.default, BaseModel)}
    yield f"## {title}\n\n| setting | default | meaning |\n|---|---|---|"
    for name, field in model.model_fields.items():
        if name not in sections:
            unset = field.default_factory or field.default in (None, ())
            default = "" if unset else f"`{tomlkit.item(field.default).as_string()}`"
            yield f"| `{name}` | {default} | {field.description} |"
    for name, section in sections.items():
        yield ""
        yield from settings(section, f"[{name}]")


def commands(command=None, name: str = "wakeful") -> Iterator[str]:
    command = command or typer.main.get_command(app)
    if inner := getattr(command, "commands", None):
        for word, each in inner.items():
            yield from commands(each, f"{name} {word}")
        return
    yield f"## {name}\n\n{command.help}\n"
    for parameter in command.params:
        spelled = ", ".join(parameter.opts) if parameter.param_type_name == "option" else parameter.name.upper()
        default = f" Default: {parameter.default}." if parameter.default else ""
        yield f"- `{spelled}`: {parameter.help}{default}"
    if command.params:
        yield ""


def filled(page: Path) -> str:
    parts = {
        "cycle": lambda: diagram(hosted.cycle),
        "sleep": lambda: diagram(hosted.sleep),
        "deliberation": lambda: diagram(hosted.deliberation),
        "settings": settings,
        "commands": commands,
    }
    return re.sub(
        r"(<!-- generated: (\w+) -->\n).*?(<!-- end -->)",
        lambda mark: mark[1] + "\n".join(parts[mark[2]]()).strip() + "\n" + mark[3],
        page.read_text(encoding="utf-8"),
        flags=re.DOTALL,
    )


if __name__ == "__main__":
    for page in Path(__file__).parent.glob("*.md"):
        page.write_text(filled(page), encoding="utf-8")
