"""`wakeful approvals`."""

from typing import Annotated

import typer

from wakeful.app.cli.ask import print_reply
from wakeful.app.cli.context import open_mind
from wakeful.app.cli.options import AsJson, group
from wakeful.app.cli.terminal import print_list

ApprovalId = Annotated[str, typer.Argument(help="The approval's id.")]


def list_approvals(context: typer.Context, as_json: AsJson = False) -> None:
    """List the calls and proposals that wait for you."""
    pending = open_mind(context).approvals.list()
    rows = ([each.id, each.kind, each.thread, each.call, each.reason] for each in pending)
    print_list(pending, as_json, ["id", "kind", "thread", "call", "why it waits"], rows, "Nothing waits for approval.")


app = group("Answer the calls and proposals that wait for you.", list_approvals)


@app.command()
def approve(context: typer.Context, approval: ApprovalId, as_json: AsJson = False) -> None:
    """Approve, and carry on with the turn."""
    print_reply(open_mind(context).approve(approval), as_json)


@app.command()
def reject(context: typer.Context, approval: ApprovalId, as_json: AsJson = False) -> None:
    """Reject, and let the model answer without it."""
    print_reply(open_mind(context).reject(approval), as_json)
