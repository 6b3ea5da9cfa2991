"""Models that wait for the test."""

import queue
import threading

from langchain_core.messages import AIMessageChunk
from langchain_core.outputs import ChatGenerationChunk
from pydantic import PrivateAttr

from wakeful.testing import ScriptedModel


class Held:
    """A step of a script that hangs until it is let go, and then gives its line."""

    def __init__(self, line="Too late."):
        self._line, self.asked, self._released = line, threading.Event(), threading.Event()

    def __call__(self, _):
        self.asked.set()
        self._released.wait(60)
        return self._line

    def release(self):
        self._released.set()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.release()


class Dictated(ScriptedModel):
    """Streams each piece as the test writes it, until it writes None."""

    _pieces = PrivateAttr(default_factory=queue.SimpleQueue)

    def write(self, *pieces):
        for piece in pieces:
            self._pieces.put(piece)

    def _stream(self, messages, *args, **kwargs):
        while (piece := self._pieces.get(timeout=60)) is not None:
            yield ChatGenerationChunk(message=AIMessageChunk(content=piece))
