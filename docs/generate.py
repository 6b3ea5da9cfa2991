"""Fills the generated parts of these pages from the code. A test checks that they are current."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from pathlib import Path

import tomlkit
import typer
from pydantic import BaseModel

from wakeful.app import hosted
from wakeful.app.cli import app
from wakeful.app.settings import Settings

SHARED_BY = 3
"""An option that so many commands have is explained once."""
AN_ID = re.compile(r"The \w+'s id\.")
"""The help of an argument such as TIMER, which the page's opening explains for all of them."""


def diagram(graph) -> Iterator[str]:
    yield "```mermaid\nflowchart LR"
    for edge in sorted(graph.get_graph().edges):
        if not (edge.source.startswith("__") or edge.target.startswith("__")):
            yield f"  {edge.source} {'-.->' if edge.conditional else '-->'} {edge.target}"
    yield "```"


def settings(model: type[BaseModel] = Settings, title: str = "Top level") -> Iterator[str]:
    sections = {name: type(f.default) for name, f in model.model_fields.items() if isinstance(f.default, BaseModel)}
    yield f"## {title}\n"
    for name, field in model.model_fields.items():
        if name not in sections:
            unset = field.default_factory or field.default in (None, ())
            default = "" if unset else f" (`{tomlkit.item(field.default).as_string()}`)"
            yield f"- `{name}`{default}: {field.description}"
    for name, section in sections.items():
        yield ""
        yield from settings(section, f"[{name}]")


def spelled(parameter) -> str:
    if parameter.param_type_name == "option":
        return ", ".join([*parameter.opts, *parameter.secondary_opts])
    return parameter.name.upper().rstrip("_")


def explained(parameter) -> str:
    default = f" Default: {parameter.default}." if parameter.default else ""
    return f"- `{spelled(parameter)}`: {parameter.help}{default}"


def usage(name: str, command, shared: Collection[str]) -> str:
    """The command with its arguments, and those of its options that are explained at the top of the page."""
    words = [name]
    for parameter in command.params:
        if parameter.param_type_name == "argument":
            words.append(spelled(parameter) if parameter.required else f"[{spelled(parameter)}]")
        elif explained(parameter) in shared:
            words.append(f"[{(parameter.secondary_opts or parameter.opts)[0]}]")
    return " ".join(words)


def entry(name: str, command, shared: Collection[str]) -> Iterator[str]:
    yield f"\n`{usage(name, command, shared)}`: {command.help}\n"
    for parameter in command.params:
        if explained(parameter) not in shared and not AN_ID.fullmatch(parameter.help):
            yield explained(parameter)


def commands() -> Iterator[str]:
    top = typer.main.get_command(app).commands
    groups = {word: group.commands for word, group in top.items() if hasattr(group, "commands")}
    sections = {"Commands": {word: command for word, command in top.items() if word not in groups}}
    for word, group in groups.items():
        sections[f"wakeful {word}"] = {f"{word} {inner}": command for inner, command in group.items()}
    every = [command for section in sections.values() for command in section.values()]
    uses = Counter(explained(one) for command in every for one in command.params if not AN_ID.fullmatch(one.help))
    shared = [line for line, count in uses.items() if count >= SHARED_BY]
    yield "## Shared options\n"
    yield from shared
    for title, section in sections.items():
        yield f"\n## {title}"
        for name, command in section.items():
            yield from entry(name, command, shared)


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
        lambda mark: mark[1] + re.sub(r"\n{3,}", "\n\n", "\n".join(parts[mark[2]]())).strip() + "\n" + mark[3],
        page.read_text(encoding="utf-8"),
        flags=re.DOTALL,
    )


if __name__ == "__main__":
    for page in Path(__file__).parent.glob("*.md"):
        page.write_text(filled(page), encoding="utf-8")
