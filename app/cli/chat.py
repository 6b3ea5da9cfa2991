"""The chat loop."""

import asyncio
import sys
import threading
from collections.abc import Coroutine, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from rich.console import RenderableType
from rich.live import Live
from rich.spinner import Spinner

from wakeful.app.cli.talking import remarks
from wakeful.app.cli.terminal import complain, console, note, plain, say
from wakeful.app.cli.traces import print_trace
from wakeful.app.mind import Mind
from wakeful.app.pulse import keep_beating
from wakeful.cognition.approvals import Approval, says_yes
from wakeful.cognition.errors import InvalidInput, WakefulError
from wakeful.cognition.replies import Reply, Revised, Token
from wakeful.memory.scope import new_id
from wakeful.memory.search.embedders import EmbedderUnavailable
from wakeful.tools.steps import start

PROMPT = "you> "
HELP = "/why explains the last reply · /rules lists the rules · /retry finishes a failed turn · Ctrl-D leaves"


class Chat:
    def __init__(self, mind: Mind, thread: str) -> None:
        self._mind = mind
        self._thread = thread
        self._interactive = sys.stdin.isatty()
        self._at_prompt = False
        self._told: set[str] = set()
        self._last: tuple[str, str] | None = None

    def run(self) -> int:
        """Chat until the input ends, and return the exit code."""
        self._open()
        failed = False
        # Turns run on an event loop so that Ctrl-C can stop a model call at once.
        with asyncio.Runner() as runner, self._heartbeat():
            while (line := self._read()) not in (None, "/quit", "/exit"):
                try:
                    self._obey(line or "", runner)
                except KeyboardInterrupt:
                    if not self._interactive:
                        raise
                    note("Stopped. /retry finishes that turn.")
                except WakefulError as error:
                    failed = True
                    if self._interactive and error.episode:
                        note(f"Error: {error} Your message is stored, and /retry finishes the turn.", "red")
                    else:
                        complain(error)
        return int(failed and not self._interactive)

    @contextmanager
    def _heartbeat(self) -> Iterator[None]:
        """In a terminal, keep the mind awake, and show its notices, whichever process made them."""
        stop, seconds = threading.Event(), self._mind._assembly.settings.heartbeat.seconds

        def minds() -> list[Mind]:
            if self._at_prompt and (unseen := self._mind.notices.unseen()):
                print("\r\x1b[K", end="")
                say("\n".join(map(str, unseen)), "magenta")
                typed = sys.modules["readline"].get_line_buffer() if "readline" in sys.modules else ""
                print(PROMPT + ("" if typed.endswith("\n") else typed), end="", flush=True)
                self._mind.notices.mark_seen(*(notice.id for notice in unseen))
            return [self._mind]

        if self._interactive:
            start(lambda: keep_beating(minds, seconds, stop, lambda *_: None, complain))
        try:
            yield
        finally:
            stop.set()

    def _open(self) -> None:
        if not self._interactive:
            return
        with suppress(ImportError):  # it gives input() editing and history, where the platform has it
            import readline

            readline.parse_and_bind("set enable-bracketed-paste on")  # a pasted text is one message
        assembly = self._mind._assembly
        say(f"Wakeful · {assembly.settings.model or 'no model'} · {self._mind.home}", "bold")
        say(HELP, "dim")
        if waiting := self._mind.approvals.list():
            note(f"Waiting for approval: {len(waiting)}. See `wakeful approvals`.", "yellow")
        if unknown := self._mind.actions.unknown():
            note(f"Calls with an unknown outcome: {len(unknown)}. See `wakeful actions`.", "yellow")
        with suppress(EmbedderUnavailable):  # load it now, so that a download has the screen to itself
            assembly.home.embedding.loaded()

    def _read(self) -> str | None:
        try:
            if self._interactive:
                self._at_prompt = True
                say()
                return input(PROMPT).strip()
            return line.decode("utf-8-sig").strip() if (line := sys.stdin.buffer.readline()) else None
        except UnicodeDecodeError as error:
            raise InvalidInput("The input is not UTF-8 text. Save it as UTF-8.") from error
        except (EOFError, KeyboardInterrupt):
            if self._interactive:
                say()
            return None
        finally:
            self._at_prompt = False

    def _obey(self, line: str, runner: asyncio.Runner) -> None:
        if line == "/help":
            say(HELP, "dim")
        elif line == "/rules":
            say("\n".join(f"{rule.id}  {rule.text}" for rule in self._mind.rules.list()) or "No rules.", "dim")
        elif line == "/why":
            print_trace(self._mind.trace(self._last and self._last[1]))
        elif line == "/retry" and not self._last:
            note("There is no turn to finish.")
        elif line:
            if line != "/retry" or not self._last:
                self._last = line, new_id()
            self._converse(self._turn(*self._last), runner)

    def _converse(self, turn: Coroutine[Any, Any, Reply], runner: asyncio.Runner) -> None:
        """Show a turn's reply, and put each call that it waits on to the user."""
        standing = {rule.id for rule in self._mind.rules.list()}
        reply = runner.run(turn)
        self._show(reply)
        while reply.approval and (answer := self._put(reply.approval)) is not None:
            reply = runner.run((self._mind.aapprove if answer else self._mind.areject)(reply.approval.id))
            self._show(reply)
        for rule in self._mind.rules.list():
            if rule.id not in standing:
                note(f"New rule: {rule.text} (`wakeful rules remove {rule.id}` lifts it)")

    def _put(self, approval: Approval) -> bool | None:
        """The user's answer. A pipe gives none: its next line was written without seeing the call."""
        say(f"  {approval.call}", "bold")
        if not self._interactive:
            note(f"Answer with `wakeful approvals approve {approval.id}`, or `reject`. A new message rejects it.")
            return None
        try:
            return says_yes(input("Run it? [y/N] "))
        except EOFError:
            return None

    async def _turn(self, text: str, episode: str) -> Reply:
        return await (
            self._watch(text, episode) if console().is_terminal else self._mind.aask(text, self._thread, episode)
        )

    def _show(self, reply: Reply) -> None:
        say(reply.text, "cyan")
        for remark in remarks(reply):
            if remark not in self._told:
                note(remark, "yellow")
        self._told.update(reply.warnings)

    async def _watch(self, text: str, episode: str) -> Reply:
        """Show the draft as it is written. It is wiped when it is taken back, and when the reply is ready."""
        draft, out = "", console()
        waiting: RenderableType = Spinner("dots", style="dim")
        with Live(waiting, console=out, transient=True, refresh_per_second=20) as live:
            async for event in self._mind.astream(text, self._thread, episode, drafts=True):
                if isinstance(event, Token):
                    draft += event.text
                    live.update(plain("\n").join(plain(draft, "cyan").wrap(out, out.width)[2 - out.height :]))
                elif isinstance(event, Revised):
                    draft = ""
                    live.update(waiting)
                    out.print(plain(f"(draft taken back: {event.reason})", "dim"))
                else:
                    reply = event
        return reply
