"""Loads a load test's bots, and calls each with its seat's view alone and a time limit."""

import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NoReturn

import click
import gevent

from sevens_cli.loadtest.options import Options
from sevens_engine import GameView
from sevens_engine.arena import BadBot, BotFault, Player, check_bot, load_bot, new_player
from sevens_engine.bots import Bot

NamedBot = tuple[str, Bot]
_set_alarm = getattr(signal, "alarm", lambda seconds: 0)  # Windows has none.
_time_limits: dict[gevent.Greenlet, gevent.Timeout] = {}
"""Of each greenlet that is inside a bot."""


def load_bots(options: Options) -> list[NamedBot]:
    """The bots that `--bot` names, with their names. One that cannot load is wrong usage."""
    try:
        bots = [(spec, load_bot(spec)) for spec in options.bots]
        for _, bot in bots:
            check_bot(bot)
    except BadBot as error:
        raise click.UsageError(str(error)) from None
    if hasattr(signal, "SIGALRM"):
        signal.signal(signal.SIGALRM, _interrupt_bot)
    return bots


class Players:
    """One game's players, made from each seat's bot on its first turn.

    If one raises, hangs or chooses a move that is not legal, `fail` is called with a sentence.
    """

    def __init__(self, bots: list[NamedBot], seconds: int, fail: Callable[[str], NoReturn]) -> None:
        self._bots, self._seconds, self._fail = bots, seconds, fail
        self._players: dict[int, Player] = {}

    def choose(self, seat: int, view: GameView) -> str:
        """A legal card in its short form, or `"pass"`, for the seat on turn."""
        with self._calling(seat):
            if seat not in self._players:
                self._players[seat] = new_player(self._bots[seat][1])
            return self._players[seat](seat_view(view))

    def close(self) -> None:
        for seat, player in self._players.items():
            with self._calling(seat):
                player.close()

    @contextmanager
    def _calling(self, seat: int) -> Iterator[None]:
        # The time-out ends a bot that waits. One that computes never yields, so it takes a signal.
        _time_limits[gevent.getcurrent()] = limit = gevent.Timeout(self._seconds)
        _set_alarm(self._seconds)
        try:
            with limit:
                yield
        except (BotFault, gevent.Timeout) as fault:
            cause = f"It gave no answer in {self._seconds} s." if fault is limit else fault
            self._fail(f"The bot {self._bots[seat][0]} failed. {cause}")
        finally:
            del _time_limits[gevent.getcurrent()]
            if not _time_limits:
                _set_alarm(0)


def seat_view(view: Any) -> Any:
    """What the service would show the seat on turn, from that seat's view or the host's."""
    hidden = {"cards": None, "passes_left": None}
    seats = [seat if seat["seat"] == view["turn"] else seat | hidden for seat in view["seats"]]
    return view | {"you": view["turn"], "seats": seats, "metadata": None, "seed": None}


def _interrupt_bot(*_: object) -> None:
    if limit := _time_limits.get(gevent.getcurrent()):
        raise limit
