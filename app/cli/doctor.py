"""`wakeful doctor`."""

from typing import Annotated

import typer

from wakeful.app.cli.context import open_mind
from wakeful.app.cli.options import AsJson
from wakeful.app.cli.terminal import plain, print_list


def doctor(
    context: typer.Context,
    call: Annotated[bool, typer.Option("--call", help="Also have the model call a tool and read its result.")] = False,
    as_json: AsJson = False,
) -> None:
    """Check the home, the store, the embedder, the model and the sensors."""
    from wakeful.app.health import examine

    findings = examine(open_mind(context), call=call)
    styles = {"ok": "green", "warning": "yellow", "failed": "red"}
    rows = ([plain(f.status, styles[f.status]), f.part, f.detail] for f in findings)
    print_list(findings, as_json, ["", "part", "finding"], rows)
    raise typer.Exit(int(any(finding.status == "failed" for finding in findings)))
