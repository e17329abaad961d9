"""What the arena raises when the fault is a bot's."""

import traceback
from pathlib import Path

from sevens_engine.errors import Malformed

_ENGINE = Path(__file__).parents[1]


class BadBot(Malformed):
    """A bot that cannot be found, loaded or called."""


def describe(error: BaseException) -> str:
    """An exception from a user's code, with the last line outside the engine that it crossed."""
    text = type(error).__name__ + (f": {error}" if str(error) else "")
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        if not frame.filename.startswith("<") and not Path(frame.filename).is_relative_to(_ENGINE):
            return f"{text} ({frame.filename}, line {frame.lineno})"
    return text
