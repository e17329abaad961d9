"""Where a bot's own process prints: to a file of bounded size, or to our standard error."""

import os
from pathlib import Path

MAX_OUTPUT = 1 << 20
"""A file takes what a bot prints until it has this many bytes."""
CUT_NOTICE = "[This file has reached 1 MiB. From here on it has only the bot's faults.]"


class Output:
    """A bot's log. With no `path`, it is standard error. Several processes may share a file."""

    def __init__(self, path: Path | None) -> None:
        self.path = path and path.absolute()

    def printed(self, data: bytes) -> None:
        """Add what the bot printed, as far as there is room."""
        self._write(data, keep_whole=False)

    def note(self, text: str) -> None:
        """Add a line of ours about the bot, such as a fault. There is always room."""
        self._write(f"{text.rstrip()}\n".encode(errors="backslashreplace"), keep_whole=True)

    def _write(self, data: bytes, keep_whole: bool) -> None:
        if not self.path:
            os.write(2, data)
            return
        with self.path.open("ab") as file:
            room = MAX_OUTPUT - file.tell()
            if 0 < room <= len(data):
                data = (data if keep_whole else data[:room]) + f"\n{CUT_NOTICE}\n".encode()
            if room > 0 or keep_whole:
                file.write(data)
