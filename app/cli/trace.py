"""`wakeful trace`, and how every command prints a trace."""

from typing import TYPE_CHECKING, Annotated

import typer

from wakeful.app.cli.context import open_mind
from wakeful.app.cli.options import AsJson
from wakeful.app.cli.terminal import one_line, plain, print_json, print_table, say

if TYPE_CHECKING:
    from wakeful.cognition.types.trace import Trace


def trace(
    context: typer.Context,
    episode: Annotated[str | None, typer.Argument(help="The episode's id. By default, the latest.")] = None,
    prompt: Annotated[bool, typer.Option("--prompt", help="Print only the exact prompt.")] = False,
    as_json: AsJson = False,
) -> None:
    """Show how a reply came about."""
    found = open_mind(context).trace(episode)
    if as_json:
        print_json(found)
    elif prompt:
        say(found.prompt or "No model was called in this episode.")
    else:
        print_trace(found)


def print_trace(trace: "Trace") -> None:
    from wakeful.app.plain_words import PLAIN
    from wakeful.cognition.rules.verdicts import failures

    say(f"Episode {trace.episode} · thread {trace.thread} · {trace.time:%Y-%m-%d %H:%M}", "bold")
    say(f"Message: {one_line(trace.message)}")
    say(f"Path: {' → '.join(trace.path)}")
    for number, auction in enumerate(trace.passes, 1):
        if auction.entries or auction.failures:
            say(f"\nBids, pass {number}", "bold")
            rows = (
                [
                    plain("won", "green") if entry.won else plain("lost", "dim"),
                    f"{entry.score:.2f}",
                    PLAIN.get(entry.bid.specialist, entry.bid.specialist),
                    one_line(entry.bid.text),
                    PLAIN.get(entry.reason, entry.reason),
                ]
                for entry in auction.entries
            )
            print_table(["", "score", "from", "bid", "why"], rows, "None.")
        for specialist, error in auction.failures.items():
            say(f"{specialist} failed: {error}", "red")
    if trace.tools:
        say("\nTool calls", "bold")
    for event in trace.tools:
        say(f"{one_line(str(event.call))} → {event.result.status}: {one_line(event.result.text)}")
    for number, draft in enumerate(trace.drafts, 1):
        failed = failures(draft.verdicts)
        passed = f"{len(draft.verdicts) - len(failed)} of {len(draft.verdicts)} checks passed"
        say(f"\nDraft {number}: {passed if draft.verdicts else 'nothing to check'}", "bold")
        say(one_line(draft.text))
        for verdict in failed:
            say(f"✗ {verdict.text.rstrip('.')}: {verdict.problem}", "red")
    state = trace.self_state
    say(f"\nSelf-state: uncertainty: {state.uncertainty:.0%}; {state.figures}")
    for call in trace.calls:
        result = call.error or f"{call.input_tokens:,} tokens in, {call.output_tokens:,} out"
        say(f"Model call ({call.role}, {call.model}): {result}")
    say(f"Stop reason: {trace.stop_reason}; revisions: {trace.revisions}; tokens: {trace.tokens:,}")
