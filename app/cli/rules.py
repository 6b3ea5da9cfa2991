"""`wakeful rules`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from wakeful.app.cli.context import open_mind
from wakeful.app.cli.options import AsJson, group
from wakeful.app.cli.terminal import note, print_list, print_result, say
from wakeful.cognition.types.errors import InvalidInput, explain

if TYPE_CHECKING:
    from wakeful.cognition.rules.verdicts import Rule
    from wakeful.cognition.types.checks import Check


def list_rules(context: typer.Context, as_json: AsJson = False) -> None:
    """List the standing rules."""
    rules = open_mind(context).rules.list()
    rows = ([rule.id, rule.text, _checked_as(rule)] for rule in rules)
    empty = 'No rules yet. Try: wakeful rules add "Never use more than 50 words"'
    print_list(rules, as_json, ["id", "rule", "check"], rows, empty)


app = group("List, add and remove the standing rules.", list_rules)


@app.command()
def add(
    context: typer.Context,
    text: Annotated[list[str], typer.Argument(help="The rule, in plain words.")],
    match: Annotated[str | None, typer.Option(help="A regular expression that every reply must match.")] = None,
    forbid: Annotated[str | None, typer.Option(help="A regular expression that no reply may match.")] = None,
    schema: Annotated[Path | None, typer.Option(help="A file with a JSON schema that every reply must fit.")] = None,
    as_json: AsJson = False,
) -> None:
    """Add a standing rule."""
    checks = [_pattern_check(match, required=True)] if match else []
    checks += [_pattern_check(forbid, required=False)] if forbid else []
    checks += [_schema_check(schema)] if schema else []
    rule = open_mind(context).rules.add(" ".join(text), *checks)
    print_result(rule, as_json, f"Added rule {rule.id}: {_checked_as(rule)}.")
    if rule.replaces and not as_json:
        note(f"It replaces what it contradicts in: {', '.join(rule.replaces)}.")
    if not rule.checked and not as_json:
        note("The model is shown it, but code cannot check all of it. Set judge = true under [rules], or use --forbid.")


@app.command()
def remove(context: typer.Context, rule: Annotated[str, typer.Argument(help="The rule's id.")]) -> None:
    """Remove a standing rule."""
    open_mind(context).rules.remove(rule)
    say(f"Removed rule {rule}.")


def _checked_as(rule: "Rule") -> str:
    judged = "judged by a model" if rule.checked else "unchecked"
    return "; ".join(judged if check.kind == "judged" else check.describe() for check in rule.checks)


def _pattern_check(pattern: str, *, required: bool) -> "Check":
    from wakeful.cognition.types.checks import PatternCheck

    try:
        return PatternCheck(pattern=pattern, required=required)
    except ValueError as error:
        raise InvalidInput(f"Cannot use that pattern: {explain(error)}") from error


def _schema_check(schema: Path) -> "Check":
    from wakeful.cognition.types.checks import JsonCheck

    try:
        return JsonCheck(json_schema=json.loads(schema.read_bytes()))
    except (OSError, ValueError, RecursionError) as error:
        raise InvalidInput(f"Cannot use that schema: {explain(error)}") from error
