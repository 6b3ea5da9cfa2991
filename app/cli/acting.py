"""`wakeful tools`, `approvals`, `actions` and `cancel`."""

from typing import TYPE_CHECKING, Annotated

import typer

from wakeful.app.cli.talking import print_reply
from wakeful.app.cli.terminal import AsJson, group, note, open_mind, print_json, print_table, say

if TYPE_CHECKING:
    from wakeful.app.mind import Mind

ToolName = Annotated[str, typer.Argument(help="The tool's name, which may hold *.")]
ApprovalId = Annotated[str, typer.Argument(help="The approval's id.")]


def list_tools(context: typer.Context, as_json: AsJson = False) -> None:
    """List the tools, and what the policy says of each."""
    runtime = open_mind(context).runtime
    for problem in runtime.connect_tools():
        note(problem, "yellow")
    found = runtime.list_tools()
    if as_json:
        print_json(found)
        return
    marks = {"read_only": "read-only", "untrusted": "untrusted output", "approval": "needs approval"}
    rows = (
        [tool.name, "allowed" if tool.allowed else "denied", ", ".join(v for k, v in marks.items() if getattr(tool, k))]
        for tool in found
    )
    print_table(["tool", "policy", ""], rows, "No tools.")


tools = group("List, allow and deny tools.", list_tools)


@tools.command()
def allow(context: typer.Context, name: ToolName) -> None:
    """Allow a tool in config.toml. This cannot turn on the shell or Python."""
    _set_policy(open_mind(context), name, allowed=True)


@tools.command()
def deny(context: typer.Context, name: ToolName) -> None:
    """Deny a tool in config.toml. Minds that are running stop using it at once."""
    _set_policy(open_mind(context), name, allowed=False)


def _set_policy(mind: "Mind", name: str, *, allowed: bool) -> None:
    from wakeful.app.config import CONFIG, acting_in, save_config
    from wakeful.cognition.rules.policy import listed
    from wakeful.cognition.types.errors import InvalidInput
    from wakeful.cognition.types.limits import accept_name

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


def list_approvals(context: typer.Context, as_json: AsJson = False) -> None:
    """List the calls and proposals that wait for you."""
    pending = open_mind(context).approvals.list()
    if as_json:
        print_json(pending)
    else:
        rows = ([each.id, each.kind, each.thread, each.call, each.reason] for each in pending)
        print_table(["id", "kind", "thread", "call", "why it waits"], rows, "Nothing waits for approval.")


approvals = group("Answer the calls and proposals that wait for you.", list_approvals)


@approvals.command()
def approve(context: typer.Context, approval: ApprovalId, as_json: AsJson = False) -> None:
    """Approve, and carry on with the turn."""
    print_reply(open_mind(context).approve(approval), as_json)


@approvals.command()
def reject(context: typer.Context, approval: ApprovalId, as_json: AsJson = False) -> None:
    """Reject, and let the model answer without it."""
    print_reply(open_mind(context).reject(approval), as_json)


def list_actions(context: typer.Context, as_json: AsJson = False) -> None:
    """List the unknown outcomes, and then the latest calls."""
    journal = open_mind(context).actions
    found = list({action.id: action for action in [*journal.unknown(), *journal.list()]}.values())
    if as_json:
        print_json(found)
    else:
        rows = (
            [
                a.id,
                f"{a.time:%Y-%m-%d %H:%M}",
                "ok (missed)" if a.met is False and a.status == "ok" else a.status,
                a.call,
            ]
            for a in found
        )
        print_table(["id", "time", "outcome", "call"], rows, "No tool has been called.")


actions = group("See what the mind has done, and settle unknown outcomes.", list_actions)


@actions.command()
def settle(
    context: typer.Context,
    action: Annotated[str, typer.Argument(help="The action's id.")],
    happened: Annotated[bool, typer.Option("--happened/--did-not-happen", help="Whether it took effect.")],
) -> None:
    """Say what came of a call whose outcome is unknown."""
    open_mind(context).actions.settle(action, happened=happened)
    say(f"Settled {action}.")


def cancel(
    context: typer.Context,
    episode: Annotated[str | None, typer.Argument(help="The episode's id. By default, every unfinished one.")] = None,
) -> None:
    """Stop an episode, whichever process is running it."""
    closed = open_mind(context).cancel(episode)
    say(f"Cancelled {', '.join(closed)}." if closed else "Nothing was unfinished.")
