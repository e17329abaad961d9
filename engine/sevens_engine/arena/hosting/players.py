"""Players. A bot is what a BOT argument names, and a player is that bot in one seat of one game."""

import sys
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import nullcontext
from reprlib import repr as brief
from typing import Any, Self

from sevens_engine.arena.errors import BotFault, describe, own_traceback
from sevens_engine.arena.hosting.scopes import Scope
from sevens_engine.arena.hosting.turn_views import TurnViews
from sevens_engine.bots.own import OwnBot, awaited, instance_of
from sevens_engine.cards import CARDS, PASS, Move, name, parse_move
from sevens_engine.errors import Malformed
from sevens_engine.hand import Hand
from sevens_engine.shapes import GameView


class Player(ABC):
    """A bot in one seat of one game. Call it with the seat's view on each turn, and then close it.

    It returns a legal move in its short form, such as `9D` or `pass`, or raises `BotFault`. After
    a fault, close it and ask it no more. It is a context manager, and closing twice is harmless.
    """

    seconds: float | None = None
    """How long it thought about its last move, if it has a process of its own."""
    needs_closing = True

    def __call__(self, view: GameView) -> str:
        options = view["legal_moves"]
        # A copy, since the bot may change its view.
        legal = [*options["cards"], "pass"] if options["can_pass"] else [*options["cards"]]
        answer = self._answer(view)
        if type(answer) is str and answer in legal:
            return answer
        try:
            move = name(parse_move(answer))
        except Malformed:
            cause = f'It returned {brief(answer)}, not a card such as "7D" or "pass".'
            raise BotFault("illegal", cause) from None
        if move not in legal:
            raise BotFault("illegal", f"It made the illegal move {move}.", move=move)
        return move

    def take_turn(self, views: TurnViews, hand: Hand) -> Move:
        """Its move in a hand that is played in this process, for which no view need be sent."""
        return CARDS.get(self(views.next(hand)), PASS)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @abstractmethod
    def close(self) -> None:
        """End its game, and free what it holds."""

    @abstractmethod
    def _answer(self, view: GameView) -> Any:
        """Whatever the bot says to this view."""


class LoadedBot(ABC):
    """A bot that makes a player for each seat and game.

    It can also be called as a plain bot, for one seat at a time: it then keeps a player, and makes
    a new one when the view is of another game or seat.
    """

    _seat: tuple[object, object] | None = None
    _player: Player | None = None

    def __call__(self, view: GameView) -> str:
        seat = view.get("id"), view.get("you")
        if not self._player or seat != self._seat:
            self._close_player()
            self._seat, self._player = seat, self.new_player(None)
        try:
            return self._player(view)
        except BotFault:
            self._close_player()
            raise

    @abstractmethod
    def new_player(self, seed: int | None) -> Player:
        """A fresh player for one seat of one game."""

    def close(self, wait: bool = True) -> bool:
        """Do as `close_bot` says."""
        self._close_player()
        return True

    def _close_player(self) -> None:
        if self._player:
            self._player.close()
        self._player = None


def new_player(bot: OwnBot, seed: int | None = None) -> Player:
    """A fresh player for one seat of one game, from what `load_bot` gave, a function or a class.

        bot = load_bot("mybot.py:MyBot")   # Once.
        with new_player(bot) as player:    # For each seat and game.
            move = player(view)            # On each of the seat's turns.
        close_bot(bot)                     # At the end.

    A class gets a new instance. A bot that runs in a process has one for each player that is open,
    and uses it again for a later player. A loaded Python bot's own generators get `seed`. Players
    may be open together, in threads or greenlets.

    Raises `BotFault` if the player cannot be made.
    """
    return bot.new_player(seed) if isinstance(bot, LoadedBot) else _PythonPlayer(bot, None)


def close_bot(bot: object, wait: bool = True) -> bool:
    """Let a bot finish: its idle processes exit, and its `atexit` handlers run.

    It may be used again. Returns False if a process was killed instead, because it did not exit in
    time or because `wait` is false.
    """
    return bot.close(wait) if isinstance(bot, LoadedBot) else True


def scope_of(bot: object) -> Scope | None:
    """The modules and the folder of a bot that `load_bot` loaded into this process."""
    return bot.scope if isinstance(bot, ScopedBot) else None


class ScopedBot(LoadedBot):
    """A function or a class that runs in this process, with its own modules and folder."""

    def __init__(self, target: Any, scope: Scope) -> None:
        self.__name__ = getattr(target, "__name__", type(target).__name__)
        self.scope, self.is_class = scope, isinstance(target, type)
        self._target = target

    def __call__(self, view: GameView) -> Any:
        if self.is_class:
            return super().__call__(view)
        with self.scope:
            return awaited(self._target(view))

    def new_player(self, seed: int | None) -> Player:
        if seed is not None:
            with nullcontext() if self.scope.is_kept_active else self.scope:
                self.scope.generators.seed(seed)
        return _PythonPlayer(self._target, self.scope)

    def close(self, wait: bool = True) -> bool:
        super().close()
        self.scope.close()
        return True


class _PythonPlayer(Player):
    def __init__(self, target: Any, scope: Scope | None) -> None:
        self._scope = scope
        self._choose, self._close = target, None
        if isinstance(target, type):
            self._choose, self._close = self._call(instance_of, target)
        self.needs_closing = self._close is not None

    def close(self) -> None:
        close, self._close = self._close, None
        try:
            if close:
                self._call(close)
        except BotFault as fault:  # The game is over, so this decides nothing.
            print(f"Closing a bot failed. {fault}", file=sys.stderr)

    def _answer(self, view: GameView) -> Any:
        if self._scope and not self._scope.is_kept_active:
            return self._call(self._choose, view)
        try:
            answer = self._choose(view)
            return answer if type(answer) is str else awaited(answer)
        except (Exception, SystemExit) as error:
            raise _crash(error) from error

    def _call(self, function: Callable[..., Any], *arguments: object) -> Any:
        try:
            with self._scope or nullcontext():
                return awaited(function(*arguments))
        except (Exception, SystemExit) as error:
            raise _crash(error) from error


def _crash(error: BaseException) -> BotFault:
    return BotFault("crashed", f"It raised {describe(error)}.", own_traceback(error))
