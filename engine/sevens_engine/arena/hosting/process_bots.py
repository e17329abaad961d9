"""Bots that run in processes of their own: programs, and isolated Python bots."""

import json
import marshal
import os
from abc import abstractmethod
from contextlib import suppress
from functools import partial
from math import inf
from pathlib import Path
from time import monotonic
from typing import Any

from sevens_engine.arena.errors import BadBot, BotFault
from sevens_engine.arena.hosting.child import START_SECONDS, Child, start_program
from sevens_engine.arena.hosting.fork_server import FORK_SERVER
from sevens_engine.arena.hosting.output import Output
from sevens_engine.arena.hosting.players import LoadedBot, Player
from sevens_engine.arena.hosting.turn_views import TurnViews, masked_turn
from sevens_engine.cards import CARDS, PASS, Move, parse_move
from sevens_engine.errors import Malformed
from sevens_engine.hand import Hand
from sevens_engine.shapes import GameView

FIRST_ANSWER_SECONDS = 5.0
"""Extra time for a program's first answer, since `docker run` reads input before it is ready."""
STRAY_LINE_SECONDS = 10.0
"""With no clock, how long a move may take after a line that is not a move."""

_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


class ProcessBot(LoadedBot):
    """A bot with a pool of processes. Each serves one player at a time, and is replaced if lost."""

    _player_type: type["_ProcessPlayer"]

    def __init__(self, folder: Path, move_ms: int | None, output: Path | None) -> None:
        if os.name != "posix":
            raise BadBot("A bot in a process of its own needs Linux, macOS or WSL.")
        self.folder, self.log = folder, Output(output)
        self.module_files: list[str] = []
        """The Python files of its own that it imported as it loaded."""
        self._seconds = inf if move_ms is None else move_ms / 1000
        self._too_late = f"It took more than {move_ms} ms."
        self._idle: list[Child] = []
        self._busy: set[Child] = set()

    def new_player(self, seed: int | None) -> Player:
        child = self._take_idle() or self._start()
        try:
            self._begin_game(child, seed)
        except BaseException:
            child.kill()
            raise
        self._busy.add(child)
        return self._player_type(self, child)

    def close(self, wait: bool = True) -> bool:
        super().close()
        # One at a time, since each may save the same file.
        while child := self._take_idle():
            if wait:
                wait = child.stop()
            else:
                child.kill()
        return wait

    @abstractmethod
    def check(self) -> None:
        """Start it once, to see that it can play. Raises `BotFault` if not."""

    @abstractmethod
    def ask(self, child: Child, view: GameView) -> tuple[str, float | None]:
        """Its answer to a view, and the seconds that it thought, unless it was starting."""

    def end_game(self, child: Child, faulted: bool) -> None:
        """Take back a player's process."""
        self._busy.remove(child)
        self._idle.append(child)

    @abstractmethod
    def _start(self) -> Child: ...

    def _begin_game(self, child: Child, seed: int | None) -> None:
        """By default a process is told nothing, and sees from the view that a game is new."""

    def _take_idle(self) -> Child | None:
        with suppress(IndexError):
            while not (child := self._idle.pop()).alive:
                child.kill()
            return child
        return None


class _ProcessPlayer(Player):
    def __init__(self, bot: ProcessBot, child: Child) -> None:
        self._bot = bot
        self._child: Child | None = child
        self._faulted = False

    def __call__(self, view: GameView) -> str:
        self._faulted, self.seconds = True, None
        move = super().__call__(view)
        self._faulted = False
        return move

    def _answer(self, view: Any) -> Any:
        if not self._child:
            raise ValueError("This player is closed.")
        try:
            answer, self.seconds = self._bot.ask(self._child, view)
        except BaseException as error:
            if not isinstance(error, BotFault):
                self._child.kill()  # We were interrupted, and its answer is still to come.
            raise
        return answer

    def close(self) -> None:
        child, self._child = self._child, None
        if child:
            self._bot.end_game(child, self._faulted)


class Program(ProcessBot):
    """A program in any language: a view a line of JSON in, and a move a line out."""

    _player_type = _ProcessPlayer

    def __init__(
        self, command: list[str], folder: Path, move_ms: int | None, output: Path | None
    ) -> None:
        super().__init__(folder, move_ms, output)
        self._command = command
        self._slowest = 0.0
        """The longest that it has taken over a first answer, or over one with a stray line."""
        self._allowance = inf
        """A cap on our patience, so that one that always hangs does not cost seconds a game."""

    def check(self) -> None:
        child = self._start()
        child.send(b" ")  # Less than a line, so that it has nothing to answer.
        child.wait_until_read()
        child.kill()

    def ask(self, child: Child, view: GameView) -> tuple[str, float | None]:
        child.send(f"{_encode(view)}\n".encode())
        seconds, is_first = self._seconds, not child.has_answered
        if is_first and seconds < inf:
            child.wait_until_read()
            seconds += min(FIRST_ANSWER_SECONDS, self._allowance)
        started, stray = monotonic(), None
        while (line := child.receive(started + seconds)) is not None:
            text = line.decode("utf-8-sig", "replace").strip()
            taken = monotonic() - started
            if _is_move(text):
                child.has_answered = True
                if is_first or stray is not None:
                    self._slowest = max(self._slowest, taken)
                return text, None if is_first else min(taken, seconds)
            self.log.printed(line + b"\n")
            stray = text or stray or ""
            if seconds == inf:
                child.wait_until_read()  # It may have greeted us while it was starting.
                started, seconds = monotonic(), min(STRAY_LINE_SECONDS, self._allowance)
            elif taken > seconds + 1:  # It never stops printing.
                break
        self._allowance = max(2 * self._slowest, 0.1) if is_first or stray else self._allowance
        if stray is not None:
            cause = f'It printed {stray[:200]!r}, not a card such as "7D" or "pass"'
            raise child.failure("illegal", f"{cause}, and no move came in {seconds:.1f} s.")
        hint = " Does it end its answer with a newline, and flush its output?" * is_first
        raise child.failure("timed_out", self._too_late + hint)

    def end_game(self, child: Child, faulted: bool) -> None:
        if faulted:
            child.kill()  # Its answers may be out of step with the views.
        super().end_game(child, faulted)

    def _start(self) -> Child:
        return Child(partial(start_program, self._command, str(self.folder)), self.log)


def _is_move(text: str) -> bool:
    try:
        parse_move(text)
    except Malformed:
        return False
    return True


class _IsolatedPlayer(_ProcessPlayer):
    _views: TurnViews | None = None

    def take_turn(self, views: TurnViews, hand: Hand) -> Move:
        # The process makes the views itself, which takes a third of the time of sending them.
        first, self._views = None if views is self._views else views.first, views
        answer = self._answer((first, masked_turn(hand)))
        move = CARDS.get(answer, PASS)
        if not (move & hand.legal if move else hand.may_pass):  # It has meddled with its worker.
            raise BotFault("illegal", f"It made the illegal move {answer:.10}.")
        return move


class IsolatedBot(ProcessBot):
    """A Python bot that `worker` loads and calls in another process."""

    _player_type = _IsolatedPlayer

    def __init__(self, spec: str, folder: Path, move_ms: int | None, output: Path | None) -> None:
        super().__init__(folder, move_ms, output)
        self._spec = spec
        self._is_class = self._needs_closing = False

    def check(self) -> None:
        self.new_player(None).close()

    def ask(self, child: Child, view: GameView) -> tuple[str, float]:
        move, seconds = _request(child, "move", view, self._seconds, self._too_late)
        if seconds > self._seconds:  # We may have been slow to look.
            raise BotFault("timed_out", self._too_late)
        return move, seconds

    def end_game(self, child: Child, faulted: bool) -> None:
        if self._needs_closing:
            with suppress(BotFault):
                _request(child, "end", None)
        super().end_game(child, faulted)

    def close(self, wait: bool = True) -> bool:
        try:
            return super().close(wait)
        finally:
            if not self._busy:
                FORK_SERVER.release(self)

    def _start(self) -> Child:
        child = Child(partial(FORK_SERVER.fork, self), self.log)
        try:
            loaded = _request(child, "load", (self._spec, str(self.folder)))
            self._is_class, self.module_files = loaded
        except BaseException:
            child.kill()
            raise
        return child

    def _begin_game(self, child: Child, seed: int | None) -> None:
        if self._is_class:
            self._needs_closing = _request(child, "begin", seed)
        else:  # It cannot fail, so it needs no reply, and goes with the first move.
            child.unsent = _framed("seed", seed)


def _framed(verb: str, value: Any) -> bytes:
    request = marshal.dumps((verb, value))
    return len(request).to_bytes(4) + request


def _request(
    child: Child,
    verb: str,
    value: Any,
    seconds: float = START_SECONDS,
    too_late: str = f"It took more than {START_SECONDS} s to start.",
) -> Any:
    child.send(_framed(verb, value))
    if (reply := child.receive(monotonic() + seconds)) is None:
        raise child.failure("timed_out", too_late)
    try:
        if verb == "move" and not reply.startswith(b"["):
            move, taken = reply.split()
            return move.decode(), float(taken)
        fault, answer = json.loads(reply)
    except (ValueError, TypeError):
        cause = "It wrote to a file descriptor that is not its own."
        raise child.failure("crashed", cause) from None
    if fault:
        raise BotFault(*fault)
    return answer
