"""What the arena raises when the fault is a bot's, or when it is interrupted."""

import sysconfig
import traceback
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypeAlias

from sevens_engine.errors import Malformed, SevensError
from sevens_engine.shapes import GameView

_ENGINE = Path(__file__).parents[1]
_LIBRARIES = sysconfig.get_path("stdlib"), sysconfig.get_path("purelib")

FaultKind: TypeAlias = Literal["crashed", "timed_out", "illegal"]


class BadBot(Malformed):
    """A bot that cannot be found, loaded or called."""


class BotFault(SevensError):
    """A player gave no legal move. `cause` says why, in a sentence about "it".

    `traceback` has the lines in the bot's own code, and `move` is the move if it was illegal.
    """

    def __init__(
        self, kind: FaultKind, cause: str, traceback: str = "", move: str | None = None
    ) -> None:
        super().__init__(kind, cause, traceback, move)
        self.kind = kind
        self.cause = cause
        self.traceback = traceback
        self.move = move

    def __str__(self) -> str:
        return self.cause


class BotFailed(SevensError):
    """A bot's fault stopped a run. Calling the bot with `view` repeats the position."""

    def __init__(
        self, bot: str, cause: str, seed: str, game: int, view: GameView, traceback: str
    ) -> None:
        super().__init__(bot, cause, seed, game, view, traceback)
        self.bot = bot
        self.cause = cause
        self.seed = seed
        self.game = game
        self.view = view
        self.traceback = traceback

    def __str__(self) -> str:
        return (
            f"{self.bot} failed in game {self.game} of seed {self.seed!r}, "
            f"at move {len(self.view['moves']) + 1} of hand {self.view['hand_number']}. "
            f"{self.cause}"
        )


class JobLost(SevensError):
    """One of a run's processes exited with no result, as when a bot crashes the interpreter."""


class Stuck(NamedTuple):
    """A bot that had been on one move for some `seconds`. `game` is 0 if it was still loading."""

    bot: str
    game: int
    seconds: float


class Interrupted(KeyboardInterrupt):
    """Ctrl-C during a run. `report` has the results so far, or is None if there are none."""

    def __init__(self, report: Any, stuck: list[Stuck]) -> None:
        super().__init__()
        self.report = report
        self.stuck = stuck


def describe(error: BaseException) -> str:
    """An exception from a user's code, with the last line of their own that it crossed."""
    text = type(error).__name__ + (f": {error}" if str(error) else "")
    if frames := _own_frames(error):
        own = [frame for frame in frames if not frame.filename.startswith(_LIBRARIES)]
        last = (own or frames)[-1]
        return f"{text} ({last.filename}, line {last.lineno})"
    return text


def own_traceback(error: BaseException) -> str:
    """The lines of an exception's traceback that are in the user's code."""
    return "".join(traceback.format_list(_own_frames(error)))


def _own_frames(error: BaseException) -> list[traceback.FrameSummary]:
    return [
        frame
        for frame in traceback.extract_tb(error.__traceback__)
        if not frame.filename.startswith("<frozen")
        and not Path(frame.filename).is_relative_to(_ENGINE)
    ]
