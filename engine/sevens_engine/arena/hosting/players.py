"""Players. A bot is what a BOT argument names, and a player is that bot in one seat of one game."""

import sys
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import nullcontext
from reprlib import repr as brief
from typing import Any, Self

from sevens_engine.arena.errors import BotFault, describe, own_traceback
from sevens_engine.arena.hosting.imports import ImportScope
from sevens_engine.bots import Bot
from sevens_engine.cards import name, parse_move
from sevens_engine.errors import Malformed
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
    def new_player(self, seed: str | None) -> Player:
        """See the function `new_player`."""

    def close(self) -> None:
        """See `close_bot`."""
        self._close_player()

    def _close_player(self) -> None:
        if self._player:
            self._player.close()
        self._player = None


def new_player(bot: Bot | type, seed: str | None = None) -> Player:
    """A fresh player for one seat of one game, from what `load_bot` gave, a function or a class.

        bot = load_bot("mybot.py:MyBot")   # Once.
        with new_player(bot) as player:    # For each seat and game.
            move = player(view)            # On each of the seat's turns.
        close_bot(bot)                     # At the end.

    A class gets a new instance. A bot that runs in a process has one for each player that is open,
    and uses it again for a later player; a Python bot's random generators there get `seed`. Players
    may be open together, in threads or greenlets, and waiting for a process yields to gevent.

    Raises `BotFault` if the player cannot be made.
    """
    return bot.new_player(seed) if isinstance(bot, LoadedBot) else _PythonPlayer(bot, None)


def close_bot(bot: object) -> None:
    """Stop a bot's idle processes. It may be used again. Any that are left stop at exit."""
    if isinstance(bot, LoadedBot):
        bot.close()


class ScopedBot(LoadedBot):
    """A function or a class that runs in this process, with its own modules in force."""

    def __init__(self, target: Bot | type, scope: ImportScope | None) -> None:
        self.__name__ = getattr(target, "__name__", type(target).__name__)
        self.scope = scope
        self._target = target

    def __call__(self, view: GameView) -> str:
        if isinstance(self._target, type):
            return super().__call__(view)
        with self.scope or nullcontext():
            return self._target(view)

    def new_player(self, seed: str | None) -> Player:
        return _PythonPlayer(self._target, self.scope)


class _PythonPlayer(Player):
    def __init__(self, target: Any, scope: ImportScope | None) -> None:
        self._scope = scope
        self._choose, self._close = target, None
        if isinstance(target, type):
            instance = self._call(target)
            self._choose = instance if callable(instance) else instance.choose
            self._close = getattr(instance, "close", None)
        self.needs_closing = self._close is not None

    def close(self) -> None:
        close, self._close = self._close, None
        try:
            if callable(close):
                self._call(close)
        except BotFault as fault:  # The game is over, so this decides nothing.
            print(f"Closing a bot failed. {fault}", file=sys.stderr)

    def _answer(self, view: GameView) -> Any:
        if self._scope and not self._scope.pinned:
            return self._call(self._choose, view)
        try:
            return self._choose(view)
        except (Exception, SystemExit) as error:
            raise _crash(error) from error

    def _call(self, function: Callable[..., Any], *arguments: object) -> Any:
        try:
            with self._scope or nullcontext():
                return function(*arguments)
        except (Exception, SystemExit) as error:
            raise _crash(error) from error


def _crash(error: BaseException) -> BotFault:
    return BotFault("crashed", f"It raised {describe(error)}.", own_traceback(error))
