"""Logs: one JSON object a line, on standard error.

A thread writes them, so a reader that stalls loses lines and never holds up a game.
"""

import logging
import os
import threading
import time
import traceback
from contextlib import suppress
from queue import SimpleQueue

import msgspec

from sevens_service import events

LEVELS = {"info": logging.INFO, "warning": logging.WARNING, "error": logging.ERROR}
BACKLOG = 20_000
GATHER_SECONDS = 0.05

_encode_lines = msgspec.json.Encoder().encode_lines


class Log(logging.Handler):
    """Takes the service's own entries, and as a handler, those of its libraries."""

    def __init__(self, level: str) -> None:
        super().__init__(LEVELS[level])
        self._entries: SimpleQueue[dict[str, object] | None] = SimpleQueue()
        self._writer = threading.Thread(target=self._write, name="log", daemon=True)
        self._writer.start()

    def add(self, level: str, message: str, **fields: object) -> None:
        """Queue an entry. Callers pass nothing that could be a token, a seed or a hidden card."""
        if LEVELS[level] >= self.level and self._entries.qsize() < BACKLOG:
            at = events.to_the_millisecond(events.now())
            self._entries.put({"time": at, "level": level, "message": message, **fields})

    def emit(self, record: logging.LogRecord) -> None:
        level = "error" if record.levelno >= logging.ERROR else "warning"
        self.add(level, record.getMessage().encode(errors="replace").decode(), logger=record.name)

    def close(self) -> None:
        """Write what is left, unless the reader has stalled."""
        self._entries.put(None)
        self._writer.join(timeout=0.5)
        super().close()

    def _write(self) -> None:
        while True:
            entries = [self._entries.get()]
            time.sleep(GATHER_SECONDS)
            entries += [self._entries.get() for _ in range(self._entries.qsize())]
            lines = [entry for entry in entries if entry]
            with suppress(OSError):
                # Workers share the stream, and a pipe keeps only short writes in one piece.
                for start in range(0, len(lines), 16):
                    os.write(2, _encode_lines(lines[start : start + 16]))
            if None in entries:
                return


def describe(error: BaseException) -> str:
    """An error's kind and where it arose. Its message is left out: it may quote a secret."""
    return "".join([*traceback.format_tb(error.__traceback__), type(error).__qualname__])
