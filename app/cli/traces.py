"""Prints a trace for a person to read."""

from wakeful.app.cli.terminal import one_line, plain, print_table, say
from wakeful.cognition.rules.verdicts import failures
from wakeful.cognition.types.trace import Trace


def print_trace(trace: Trace) -> None:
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
                    entry.bid.specialist,
                    one_line(entry.bid.text),
                    entry.reason,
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
        say(f"\nDraft {number}: {len(draft.verdicts) - len(failed)} of {len(draft.verdicts)} checks passed", "bold")
        say(one_line(draft.text))
        for verdict in failed:
            say(f"✗ {verdict.text.rstrip('.')}: {verdict.problem}", "red")
    state = trace.self_state
    say(f"\nSelf-state: uncertainty: {state.uncertainty:.0%}; {state.lines()[0]}")
    for call in trace.calls:
        result = call.error or f"{call.input_tokens:,} tokens in, {call.output_tokens:,} out"
        say(f"Model call ({call.role}, {call.model}): {result}")
    say(f"Stop reason: {trace.stop_reason}; revisions: {trace.revisions}; tokens: {trace.tokens:,}")
