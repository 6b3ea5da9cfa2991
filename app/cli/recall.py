"""`wakeful recall` and `wakeful history`."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from wakeful.app.cli.context import open_mind
from wakeful.app.cli.options import AsJson, Thread
from wakeful.app.cli.terminal import note, plain, print_json, print_list, read_piped, say
from wakeful.cognition.types.limits import accept_text

if TYPE_CHECKING:
    from wakeful.cognition.types.records import Record


def recall(
    context: typer.Context,
    query: Annotated[list[str] | None, typer.Argument(help="What to look for. It may name people and dates.")] = None,
    k: Annotated[int, typer.Option("-k", "--limit", help="How many hits to show.")] = 10,
    since: Annotated[str | None, typer.Option(help="Only records since this date or time.")] = None,
    until: Annotated[str | None, typer.Option(help="Only records before this date or time.")] = None,
    speaker: Annotated[str | None, typer.Option(help="Only this speaker's records.")] = None,
    thread: Annotated[str | None, typer.Option("--thread", "-t", help="Only this thread's records.")] = None,
    trust: Annotated[list[str] | None, typer.Option(help="Only user, agent or untrusted records.")] = None,
    metadata: Annotated[str | None, typer.Option(help='Only records with this metadata: {"team": "red"}.')] = None,
    why: Annotated[bool, typer.Option("--why", help="Show how much each signal added to the score.")] = False,
    as_json: AsJson = False,
) -> None:
    """Search memory, with no model call. If nothing matches well, it says so above the closest records."""
    from wakeful.cognition.rules.matches import caveat
    from wakeful.cognition.types.metadata import read_filter
    from wakeful.cognition.types.trust import accept_trust

    text = accept_text(" ".join(query or ()) if query or sys.stdin.isatty() else read_piped(), "query")
    memory = open_mind(context).memory
    trusts = list(map(accept_trust, trust)) if trust else None
    hits = memory.recall(
        text, k, since=since, until=until, speaker=speaker, thread=thread, trust=trusts, metadata=read_filter(metadata)
    )
    if memory.warning:
        note(memory.warning, "yellow")
    if weak := caveat(hits):
        (note if as_json else say)(weak, "yellow")
    rows = []
    for hit in hits:
        shown = plain(hit.shown)
        if why:
            signals = sorted(hit.why.items(), key=lambda signal: -signal[1])
            shown += plain("\n" + ", ".join(f"{name} {given:+.2f}" for name, given in signals), "dim")
        rows.append([f"{hit.score:.1f}", f"{hit.time:%Y-%m-%d}", _speaker(hit), shown])
    print_list(hits, as_json, ["score", "date", "speaker", "text"], rows, "Nothing was found.")


def history(
    context: typer.Context,
    thread: Thread = "main",
    limit: Annotated[int, typer.Option("--limit", "-n", min=1, help="How many records to show.")] = 20,
    as_json: AsJson = False,
) -> None:
    """Show the last messages and replies of a thread."""
    records = open_mind(context).memory.history(thread, limit)
    if as_json:
        print_json(records)
        return
    for record in records:
        say(f"{record.time:%Y-%m-%d %H:%M} · {_speaker(record)} · {record.episode or record.id}", "dim")
        say(f"{record.text}\n")
    if not records:
        say(f"Nothing has been said in thread {thread}.", "dim")


def _speaker(record: "Record") -> str:
    return f"{record.speaker or ''}{' (untrusted)' if record.trust == 'untrusted' else ''}".strip()
