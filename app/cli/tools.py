"""`wakeful tools`."""

from typing import Annotated

import typer

from wakeful.app.cli.context import open_mind
from wakeful.app.cli.options import AsJson, group
from wakeful.app.cli.terminal import note, print_list, say
from wakeful.cognition.types.errors import InvalidInput
from wakeful.cognition.types.limits import accept_name

ToolName = Annotated[str, typer.Argument(help="The tool's name, with optional * wildcards.")]


def list_tools(context: typer.Context, as_json: AsJson = False) -> None:
    """List the tools, and whether the policy allows each."""
    runtime = open_mind(context).runtime
    for problem in runtime.connect_tools():
        note(problem, "yellow")
    found = runtime.list_tools()
    marks = {"read_only": "read-only", "untrusted": "untrusted output", "approval": "needs approval"}
    rows = (
        [tool.name, "allowed" if tool.allowed else "denied", ", ".join(v for k, v in marks.items() if getattr(tool, k))]
        for tool in found
    )
    print_list(found, as_json, ["tool", "policy", ""], rows, "No tools.")


app = group("List, allow and deny tools.", list_tools)


@app.command()
def allow(context: typer.Context, name: ToolName) -> None:
    """Allow a tool in config.toml. This cannot turn on the shell or Python."""
    _set_policy(context, name, allowed=True)


@app.command()
def deny(context: typer.Context, name: ToolName) -> None:
    """Deny a tool in config.toml. Minds that are running stop using it at once."""
    _set_policy(context, name, allowed=False)


def _set_policy(context: typer.Context, name: str, *, allowed: bool) -> None:
    from wakeful.app.config import CONFIG, acting_in, save_config
    from wakeful.cognition.rules.policy import listed

    mind = open_mind(context)
    path, name = mind.home / CONFIG, accept_name(name, "tool's name")
    known = any(listed(tool.name, (name,)) for tool in mind.runtime.list_tools())
    if allowed and name in ("run_shell", "run_python") and not known:
        raise InvalidInput(f"Only you can turn {name} on, by editing [programs] in {path}.")
    stored = acting_in(path)
    denied = [pattern for pattern in stored.deny if not listed(pattern, (name,))]
    if allowed and listed(name, tuple(denied)):
        raise InvalidInput(f"A wider pattern under [acting] in {path} denies {name}. Allow that pattern instead.")
    widened = {"allow": [*stored.allow, name]} if allowed and not listed(name, stored.allow) else {}
    save_config(path, {"deny": denied if allowed else [*denied, name], **widened}, "acting")
    say(f"{'Allowed' if allowed else 'Denied'} {name}.")
    if not known:
        note("No built-in tool has that name. That is fine if it comes from a program or an MCP server.")
