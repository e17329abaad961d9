"""Logs: one JSON object a line, on standard error.

A thread writes them, so a reader that stalls loses lines and never holds up a game.
"""

import logging
import os
import select
import sys
import threading
import time
import traceback
from collections import deque
from collections.abc import Mapping
from contextlib import suppress
from typing import TypeAlias

import msgspec

from sevens_engine.events import to_the_millisecond

Fields: TypeAlias = Mapping[str, object]

LEVELS = {"info": logging.INFO, "warning": logging.WARNING, "error": logging.ERROR}
BACKLOG = 20_000
GATHER_SECONDS = 0.1
LINES_PER_WRITE = 20
"""Workers share the stream, and a pipe keeps only a write of up to 4 KiB in one piece."""

_encode_lines = msgspec.json.Encoder().encode_lines


class Log(logging.Handler):
    """The service's log. As a `logging` handler it also takes the messages of libraries."""

    def __init__(self, level: str) -> None:
        super().__init__(LEVELS[level])
        self._entries: deque[tuple[float, str, Fields]] = deque(maxlen=BACKLOG)
        self._start_writer()
        if hasattr(os, "register_at_fork"):  # As when gunicorn preloads the application.
            os.register_at_fork(after_in_child=self._start_writer)

    def add(self, level: str, fields: Fields) -> None:
        """Queue an entry. Callers pass nothing that could be a token, a seed or a hidden card."""
        if LEVELS[level] >= self.level:
            self._entries.append((time.time(), level, fields))

    def emit(self, record: logging.LogRecord) -> None:
        """Log a message's template and never its arguments, which may hold a caller's token."""
        level = "error" if record.levelno >= logging.ERROR else "warning"
        message = str(record.msg).encode(errors="replace").decode()
        self.add(level, {"message": message, "logger": record.name})

    def close(self) -> None:
        """Write what is left, unless the reader has stalled."""
        self._closed_down.set()
        self._writer.join(timeout=0.5)
        super().close()

    def _start_writer(self) -> None:
        self._closed_down = threading.Event()
        self._writer = threading.Thread(target=self._keep_writing, name="log", daemon=True)
        self._writer.start()

    def _keep_writing(self) -> None:
        while not self._closed_down.wait(GATHER_SECONDS):
            self._write()
        self._write()

    def _write(self) -> None:
        _write_lines([self._entries.popleft() for _ in range(len(self._entries))])


def write_now(level: str, fields: Fields) -> None:
    """Write one entry with no thread, for the process that forks the workers.

    It is dropped if the reader has stalled.
    """
    if sys.platform == "win32" or select.select([], [2], [], 0)[1]:
        _write_lines([(time.time(), level, fields)])


def _write_lines(entries: list[tuple[float, str, Fields]]) -> None:
    lines = [
        {"time": to_the_millisecond(int(1000 * at)), "level": level, **fields}
        for at, level, fields in entries
    ]
    with suppress(OSError):
        for start in range(0, len(lines), LINES_PER_WRITE):
            os.write(2, _encode_lines(lines[start : start + LINES_PER_WRITE]))


def describe(error: BaseException) -> str:
    """An error's kind and where it arose. Its message is left out: it may quote a secret."""
    return "".join([*traceback.format_tb(error.__traceback__), type(error).__qualname__])
