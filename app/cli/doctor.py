"""`wakeful doctor`."""

from typing import Annotated

import typer

from wakeful.app.cli.terminal import AsJson, open_mind, plain, print_json, print_table


def doctor(
    context: typer.Context,
    call: Annotated[bool, typer.Option("--call", help="Also prove the model with one small call.")] = False,
    as_json: AsJson = False,
) -> None:
    """Check the home, the store, the embedder and the model."""
    from wakeful.app.health import examine

    findings = examine(open_mind(context), call=call)
    if as_json:
        print_json(findings)
    else:
        styles = {"ok": "green", "warning": "yellow", "failed": "red"}
        print_table(
            ["", "part", "finding"], ([plain(f.status, styles[f.status]), f.part, f.detail] for f in findings), ""
        )
    raise typer.Exit(int(any(finding.status == "failed" for finding in findings)))
