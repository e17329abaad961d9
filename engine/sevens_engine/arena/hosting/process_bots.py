"""Bots that run in processes of their own: programs, and isolated Python bots."""

import json
import marshal
import os
import sys
from abc import abstractmethod
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from time import perf_counter
from typing import Any

from sevens_engine.arena.errors import BadBot, BotFault
from sevens_engine.arena.hosting.child import START_SECONDS, Child
from sevens_engine.arena.hosting.players import LoadedBot, Player
from sevens_engine.shapes import GameView

FIRST_ANSWER_SECONDS = 5.0
"""Extra time for a program's first answer, since `docker run` reads input before it is ready."""

_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


class ProcessBot(LoadedBot):
    """A bot with a pool of processes. Each serves one player at a time, and is replaced if lost."""

    def __init__(self, move_ms: int | None, output: Path | None) -> None:
        if os.name != "posix":
            raise BadBot("A bot in a process of its own needs Linux, macOS or WSL.")
        self._seconds = None if move_ms is None else move_ms / 1000
        self._too_late = f"It took more than {move_ms} ms."
        self._output = output
        self._idle: list[Child] = []

    def new_player(self, seed: str | None) -> Player:
        child = self._take_idle() or self._start()
        player = _ProcessPlayer(self, child)
        try:
            self._begin_game(child, seed)
        except BaseException:
            child.kill()
            raise
        return player

    def close(self) -> None:
        super().close()
        while child := self._take_idle():
            child.stop()

    @abstractmethod
    def check(self) -> None:
        """Start it once, to see that it can play. Raises `BotFault` if not."""

    def _take_idle(self) -> Child | None:
        with suppress(IndexError):
            while not (child := self._idle.pop()).alive:
                child.kill()
            return child
        return None

    @abstractmethod
    def _start(self) -> Child: ...

    @abstractmethod
    def _ask(self, child: Child, view: GameView, player: Player) -> Any:
        """Its answer to a view. This also sets the player's `seconds`."""

    def _begin_game(self, child: Child, seed: str | None) -> None:
        """By default a process is told nothing, and sees from the view that a game is new."""

    def _end_game(self, child: Child, faulted: bool) -> None:
        if faulted:
            child.kill()  # Its answers may be out of step with the views.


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

    def _answer(self, view: GameView) -> Any:
        if not self._child:
            raise ValueError("This player is closed.")
        try:
            return self._bot._ask(self._child, view, self)
        except BaseException as error:
            if not isinstance(error, BotFault):
                self._child.kill()  # We were interrupted, and its answer is still to come.
            raise

    def close(self) -> None:
        child, self._child = self._child, None
        if child:
            with suppress(BotFault):
                self._bot._end_game(child, self._faulted)
            self._bot._idle.append(child)


class Program(ProcessBot):
    """A program in any language: a view a line of JSON in, and a move a line out."""

    def __init__(self, command: Sequence[str], move_ms: int | None, output: Path | None) -> None:
        super().__init__(move_ms, output)
        self._command = command
        self._slowest_start = 0.0
        self._first_answer_seconds = FIRST_ANSWER_SECONDS

    def check(self) -> None:
        child = self._start()
        child.send(b" ")  # Less than a line, so that it has nothing to answer.
        child.wait_until_read()
        child.kill()

    def _start(self) -> Child:
        return Child(self._command, self._output)

    def _ask(self, child: Child, view: GameView, player: Player) -> str:
        child.send(f"{_encode(view)}\n".encode())
        if child.answers:
            started = perf_counter()
            line = child.receive(self._seconds, self._too_late)
            player.seconds = perf_counter() - started
        else:
            line = self._first_answer(child)
        return line.decode("utf-8-sig", "replace").strip()

    def _first_answer(self, child: Child) -> bytes:
        if self._seconds is None:
            return child.receive(None, "")
        child.wait_until_read()
        started = perf_counter()
        try:
            line = child.receive(
                self._seconds + self._first_answer_seconds,
                f"{self._too_late} Does it end its answer with a newline, and flush its output?",
            )
        except BotFault as fault:
            if fault.kind == "timed_out":  # One that always hangs must not cost seconds a game.
                self._first_answer_seconds = min(2 * self._slowest_start, FIRST_ANSWER_SECONDS)
            raise
        self._slowest_start = max(self._slowest_start, perf_counter() - started)
        return line


class IsolatedBot(ProcessBot):
    """A Python bot that `worker` loads and calls in another interpreter."""

    def __init__(self, spec: str, move_ms: int | None, output: Path | None) -> None:
        super().__init__(move_ms, output)
        self._spec = spec
        self._needs_closing = True

    def check(self) -> None:
        self.new_player(None).close()

    def _start(self) -> Child:
        code = (
            f"import sys; sys.path[:] = {list(map(str, sys.path))!a}\n"
            "from sevens_engine.arena.hosting.worker import main; main(sys.argv[1])"
        )
        # A fixed hash seed gives a set of cards the same order in every run.
        env = {"PYTHONHASHSEED": "0", **os.environ}
        return Child([sys.executable, "-u", "-c", code, self._spec], self._output, env)

    def _begin_game(self, child: Child, seed: str | None) -> None:
        too_late = f"It took more than {START_SECONDS} s to start."
        self._needs_closing = self._request(child, "begin", seed, START_SECONDS, too_late)

    def _ask(self, child: Child, view: GameView, player: Player) -> Any:
        move, player.seconds = self._request(child, "move", view, self._seconds, self._too_late)
        if self._seconds and player.seconds > self._seconds:  # We may have been slow to look.
            raise BotFault("timed_out", self._too_late)
        return move

    def _end_game(self, child: Child, faulted: bool) -> None:
        if self._needs_closing:
            self._request(child, "end", None, START_SECONDS, "")

    @staticmethod
    def _request(child: Child, verb: str, value: Any, seconds: float | None, late: str) -> Any:
        request = marshal.dumps((verb, value))
        child.send(len(request).to_bytes(4) + request)
        try:
            fault, answer = json.loads(child.receive(seconds, late).decode())
        except (ValueError, TypeError):
            child.kill()
            raise BotFault(
                "crashed", "It wrote to a file descriptor that is not its own."
            ) from None
        if fault:
            raise BotFault(*fault)
        return answer
