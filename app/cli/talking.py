"""`wakeful chat` and `wakeful ask`."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from wakeful.app.cli.terminal import AsJson, Thread, note, open_mind, print_json, read_piped, say

if TYPE_CHECKING:
    from wakeful.cognition.types.replies import Reply


def chat(
    context: typer.Context,
    thread: Thread = "main",
    url: Annotated[str | None, typer.Option(help="Talk with the service at this address.")] = None,
    key: Annotated[str | None, typer.Option(help="Its API key. WAKEFUL_SERVICE__KEY keeps it out of `ps`.")] = None,
) -> None:
    """Talk with the mind. Piped input is one message a line."""
    from wakeful.app.cli.backends import Local, Remote
    from wakeful.app.cli.chat import Chat

    partner = Local(open_mind(context)) if url is None else Remote(url, key or _service_key(context))
    raise typer.Exit(Chat(partner, thread).run())


def _service_key(context: typer.Context) -> str:
    from wakeful.app.settings import load_settings
    from wakeful.cognition.types.errors import SettingsError

    if key := load_settings(vars(context.obj)).service.key:
        return key.get_secret_value().strip()
    if not sys.stdin.isatty():
        raise SettingsError("The service needs an API key. Set WAKEFUL_SERVICE__KEY, or pass --key.")
    return str(typer.prompt("API key", hide_input=True)).strip()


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
    from wakeful.app.cli.traces import print_trace
    from wakeful.cognition.types.errors import NotFound
    from wakeful.cognition.types.limits import accept_name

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
        say(f"  {reply.approval.call}\nAnswer with `wakeful approvals approve {reply.approval.id}`, or `reject`.")
    for remark in remarks(reply):
        note(remark, "yellow")


def remarks(reply: "Reply") -> list[str]:
    """What the user should know beside the reply's text."""
    unmet = [f"Rule not met: {violation.text.rstrip('.')} ({violation.problem})." for violation in reply.violations]
    closed = ["That turn was closed before it finished."] if reply.outcome == "cancelled" and not reply.text else []
    return [*closed, *unmet, *reply.warnings]
