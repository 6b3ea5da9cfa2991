"""The loop of `wakeful chat`: reads a line, runs a turn or a slash command, and prints the result."""

import asyncio
import sys
import threading
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from functools import partial

from wakeful.app.cli.ask import print_tokens
from wakeful.app.cli.backends import LocalBackend, RemoteBackend
from wakeful.app.cli.terminal import NOT_UTF8, console, note, print_error, say
from wakeful.app.cli.trace import print_trace
from wakeful.cognition.language.yes_no import is_bare_yes
from wakeful.cognition.types.approvals import REQUEST, Approval, says_yes
from wakeful.cognition.types.errors import InvalidInput, NotFound, WakefulError
from wakeful.cognition.types.records import CONVERSATION
from wakeful.cognition.types.replies import Reply
from wakeful.cognition.types.trust import ASSISTANT
from wakeful.memory.db.scope import new_id
from wakeful.tools.threads import start

NOTICE_SECONDS = 1
PROMPT = "you> "
HELP = """\
/why explains the last reply · /regenerate answers again · /retry finishes a failed turn
/rules lists the rules · Ctrl-D leaves"""

GetReply = Callable[[], Coroutine[None, None, Reply]]


class Chat:
    def __init__(self, backend: LocalBackend | RemoteBackend, thread: str) -> None:
        self._backend = backend
        self._thread = thread
        self._interactive = sys.stdin.isatty()
        self._at_prompt = False
        self._was_asked = False
        self._shown_warnings: set[str] = set()
        self._episode: str | None = None  # the one that /why explains
        self._unfinished: GetReply | None = None  # what /retry runs

    def run(self, stop: threading.Event) -> int:
        """Chat until the input ends, and return the exit code. In a terminal, the heartbeat runs until `stop`."""
        if self._interactive:
            self._greet()
            self._backend.start_heartbeat(stop, print_error)
            start(lambda: self._show_notices(stop))
        failed = False
        # Turns run on an event loop so that Ctrl-C can stop a model call at once.
        with asyncio.Runner() as runner:
            while (line := self._read()) not in (None, "/quit", "/exit"):
                try:
                    self._handle(line or "", runner)
                except KeyboardInterrupt:
                    if not self._interactive:
                        raise
                    note("Stopped. /retry finishes that turn.")
                except WakefulError as error:
                    failed = True
                    if self._interactive and error.episode:
                        note(f"Error: {error} Your message is stored, and /retry finishes the turn.", "red")
                    else:
                        print_error(error)
        return int(failed and not self._interactive)

    def _greet(self) -> None:
        with suppress(ImportError):  # it gives input() editing and history, where the platform has it
            import readline

            readline.parse_and_bind("set enable-bracketed-paste on")  # a pasted text is one message
        status = self._backend.status()
        say(f"Wakeful · {self._backend.title}", "bold")
        say(HELP, "dim")
        if status.approvals:
            note(f"Waiting for approval: {status.approvals}. See `wakeful approvals`.", "yellow")
        if status.unknown_outcomes:
            note(f"Calls with an unknown outcome: {status.unknown_outcomes}. See `wakeful actions`.", "yellow")

    def _show_notices(self, stop: threading.Event) -> None:
        while not stop.wait(NOTICE_SECONDS):
            with suppress(WakefulError):  # the next message will report it
                if self._at_prompt and (unseen := self._backend.take_notices()):
                    print("\r\x1b[K", end="")
                    say("\n".join(map(str, unseen)), "magenta")
                    typed = sys.modules["readline"].get_line_buffer() if "readline" in sys.modules else ""
                    print(PROMPT + ("" if typed.endswith("\n") else typed), end="", flush=True)

    def _read(self) -> str | None:
        try:
            if self._interactive:
                self._at_prompt = True
                say()
                return input(PROMPT).strip()
            return line.decode("utf-8-sig").strip() if (line := sys.stdin.buffer.readline()) else None
        except UnicodeDecodeError as error:
            raise InvalidInput(NOT_UTF8) from error
        except (EOFError, KeyboardInterrupt):
            if self._interactive:
                say()
            return None
        finally:
            self._at_prompt = False

    def _handle(self, line: str, runner: asyncio.Runner) -> None:
        if line == "/help":
            say(HELP, "dim")
        elif line == "/rules":
            say("\n".join(f"{rule.id}  {rule.text}" for rule in self._backend.rules()) or "No rules.", "dim")
        elif line == "/why":
            print_trace(self._backend.trace(self._episode))
        elif line == "/retry" and self._unfinished:
            self._run_turn(self._unfinished, runner)
        elif line == "/retry":
            note("There is no turn to finish.")
        elif line == "/regenerate":
            self._run_turn(partial(self._regenerate, self._last_reply()), runner)
        elif self._was_asked and not self._interactive and is_bare_yes(line):
            note(
                "This yes was written without seeing the request, so it is not sent. Send it in another run.", "yellow"
            )
        elif line:
            self._episode = new_id()
            self._run_turn(partial(self._stream_reply, line, self._episode), runner)

    def _last_reply(self) -> str:
        """The episode of the reply that ends the thread. Notices, such as reminders, do not count."""
        said = [record for record in self._backend.history(self._thread) if record.source == CONVERSATION]
        if said and said[-1].speaker == ASSISTANT and said[-1].episode:
            return said[-1].episode
        reason = "its last message has not been answered" if said else "nothing has been said in it"
        raise NotFound(f"There is no reply to regenerate in thread {self._thread}: {reason}.")

    def _run_turn(self, turn: GetReply, runner: asyncio.Runner) -> None:
        """Show a turn's reply, and ask the user about each call that needs approval."""
        standing = {rule.id for rule in self._backend.rules()}
        self._unfinished = turn
        reply = runner.run(turn())
        self._episode = reply.episode
        self._remark_on(reply)
        while reply.approval and (answer := self._ask_approval(reply.approval)) is not None:
            reply = runner.run(self._print_when_ready(self._backend.answer(reply.approval.id, approved=answer)))
            self._remark_on(reply)
        self._was_asked = REQUEST in reply.text
        if not reply.approval:
            self._unfinished = None
        for rule in self._backend.rules():
            if rule.id not in standing:
                note(f"New rule: {rule.text} (`wakeful rules remove {rule.id}` lifts it)")

    def _ask_approval(self, approval: Approval) -> bool | None:
        """The user's answer, or None. A pipe is not asked, since its next line was written without seeing the call."""
        if not self._interactive:
            note(f"Answer with `wakeful approvals approve {approval.id}`, or `reject`. Another message rejects it.")
            return None
        try:
            return says_yes(input("Run it? [y/N] "))
        except EOFError:
            return None

    def _remark_on(self, reply: Reply) -> None:
        for remark in reply.remarks():
            if remark not in self._shown_warnings:
                note(remark, "yellow")
        self._shown_warnings.update(reply.warnings)

    async def _regenerate(self, episode: str) -> Reply:
        return await self._print_when_ready(self._backend.regenerate(episode))

    async def _print_when_ready(self, coming: Awaitable[Reply]) -> Reply:
        with console().status("", spinner_style="dim"):
            reply = await coming
        say(reply.text, "cyan")
        return reply

    async def _stream_reply(self, text: str, episode: str) -> Reply:
        return await print_tokens(self._backend.stream(text, self._thread, episode), "cyan")
