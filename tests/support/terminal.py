"""Runs the command in a pseudo-terminal."""

import os
import select
import subprocess

from support.processes import BIN


class Terminal:
    def __init__(self, *arguments):
        self._ours, theirs = os.openpty()
        environment = {**os.environ, "TERM": "xterm"}
        self.process = subprocess.Popen(
            [BIN / "wakeful", *arguments],
            stdin=theirs,
            stdout=theirs,
            stderr=theirs,
            env=environment,
            start_new_session=True,  # or a hidden prompt would read from the terminal that runs the tests
        )
        os.close(theirs)
        self._unread = b""

    def expect(self, text):
        """Wait for the text, and return what came before it."""
        while text.encode() not in self._unread:
            assert select.select([self._ours], [], [], 120)[0], f"no {text!r} in {self._unread!r}"
            self._unread += os.read(self._ours, 4096)
        before, _, self._unread = self._unread.partition(text.encode())
        return before.decode(errors="replace")

    def answer(self, prompt, typed):
        self.expect(prompt)
        os.write(self._ours, typed.encode())

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        os.close(self._ours)
