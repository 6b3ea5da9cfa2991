"""`wakeful ask`, and how every command prints a reply."""

import sys
from collections.abc import AsyncIterator
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from wakeful.app.cli.context import open_mind
from wakeful.app.cli.options import AsJson, Thread
from wakeful.app.cli.terminal import console, note, print_json, read_piped, say
from wakeful.app.cli.trace import print_trace
from wakeful.cognition.types.errors import NotFound
from wakeful.cognition.types.limits import accept_name

if TYPE_CHECKING:
    from wakeful.app.turns import Event
    from wakeful.cognition.types.replies import Reply


def ask(
    context: typer.Context,
    message: Annotated[
        list[str] | None, typer.Argument(help="The message. With none, or a final -, stdin is read.")
    ] = None,
    thread: Thread = "main",
    episode: Annotated[str | None, typer.Option(help="The turn's id. Without a message, finish it.")] = None,
    attach: Annotated[list[Path] | None, typer.Option(help="A picture or document. It can be repeated.")] = None,
    deliberate: Annotated[bool, typer.Option("--deliberate", help="Weigh it from three perspectives first.")] = False,
    trace: Annotated[bool, typer.Option("--trace", help="Show how the reply came about.")] = False,
    as_json: AsJson = False,
) -> None:
    """Send one message and print the reply."""
    import asyncio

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
    if is_streamed := not (as_json or deliberate):
        reply = asyncio.run(print_tokens(mind.astream(text, thread, episode, attachments=attach or ())))
    else:
        reply = mind.ask(text, thread, episode, attachments=attach or (), deliberate=deliberate)
    if as_json and trace:
        print_json({**dict(reply), "trace": mind.trace(reply.episode)})
        return
    print_reply(reply, as_json, is_streamed=is_streamed)
    if trace:
        say()
        print_trace(mind.trace(reply.episode))


async def print_tokens(events: "AsyncIterator[Event]", style: str = "") -> "Reply":
    """Print a reply's text as it comes. In a terminal, a spinner turns until the first of it."""
    from wakeful.cognition.types.replies import Reply, Token

    has_begun = False
    with console().status("", spinner_style="dim") if console().is_terminal else nullcontext() as waiting:
        try:
            async for event in events:
                if waiting:
                    waiting.stop()
                if isinstance(event, Token):
                    say(event.text, style, end="")
                elif isinstance(event, Reply):
                    reply = event
                has_begun = True
        finally:
            say(end="\n" * has_begun)
    return reply


def print_reply(reply: "Reply", as_json: bool, *, is_streamed: bool = False) -> None:
    if as_json:
        print_json(reply)
        return
    if not is_streamed:
        say(reply.text)
    if reply.approval:
        say(f"Answer with `wakeful approvals approve {reply.approval.id}`, or `reject`.")
    for remark in reply.remarks():
        note(remark, "yellow")
