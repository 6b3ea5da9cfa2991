"""`wakeful ask`, and how every command prints a reply."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from wakeful.app.cli.terminal import AsJson, Thread, note, open_mind, print_json, read_piped, say
from wakeful.app.cli.trace import print_trace
from wakeful.cognition.types.errors import NotFound
from wakeful.cognition.types.limits import accept_name

if TYPE_CHECKING:
    from wakeful.cognition.types.replies import Reply


def ask(
    context: typer.Context,
    message: Annotated[
        list[str] | None, typer.Argument(help="The message. With none, or after a last -, the pipe is read.")
    ] = None,
    thread: Thread = "main",
    episode: Annotated[str | None, typer.Option(help="The turn's id. Alone, it finishes that turn.")] = None,
    deliberate: Annotated[bool, typer.Option("--deliberate", help="Weigh it from three perspectives first.")] = False,
    trace: Annotated[bool, typer.Option("--trace", help="Show how the reply came about.")] = False,
    as_json: AsJson = False,
) -> None:
    """Send one message and print the reply."""
    mind = open_mind(context)
    episodes = mind.runtime.stores(mind.user).episodes
    if episode and not message and episodes.get(accept_name(episode, "episode")):
        begun = episodes.message(episode)
        text, thread = begun.text, begun.thread or thread
    else:
        words = message or ([] if sys.stdin.isatty() else ["-"])
        text = " ".join(words)
        if words[-1:] == ["-"]:
            text = f"{' '.join(words[:-1])}\n\n{read_piped()}".lstrip("\n")
        if episode and not text.strip():
            raise NotFound(f"There is no episode {episode} to finish. Give a message to begin it.")
    reply = mind.ask(text, thread, episode, deliberate=deliberate)
    if as_json and trace:
        print_json({**dict(reply), "trace": mind.trace(reply.episode)})
        return
    print_reply(reply, as_json)
    if trace:
        say()
        print_trace(mind.trace(reply.episode))


def print_reply(reply: "Reply", as_json: bool) -> None:
    if as_json:
        print_json(reply)
        return
    say(reply.text)
    if reply.approval:
        say(f"Answer with `wakeful approvals approve {reply.approval.id}`, or `reject`.")
    for remark in remarks(reply):
        note(remark, "yellow")


def remarks(reply: "Reply") -> list[str]:
    """The warnings to print after a reply: that it was cancelled, the rules it broke, and its own warnings."""
    unmet = [f"Rule not met: {violation.text.rstrip('.')} ({violation.problem})." for violation in reply.violations]
    closed = ["That turn was closed before it finished."] if reply.outcome == "cancelled" and not reply.text else []
    return [*closed, *unmet, *reply.warnings]
