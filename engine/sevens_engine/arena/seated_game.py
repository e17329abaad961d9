"""One game with a bot in each seat: its players, their faults and their thinking times."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from time import monotonic
from typing import Any

from sevens_engine.arena.errors import BotFailed, BotFault
from sevens_engine.arena.faults import Fault
from sevens_engine.arena.hosting.loading import load_bot
from sevens_engine.arena.hosting.players import Player, new_player
from sevens_engine.arena.jobs import Activity
from sevens_engine.bots import STRATEGIES, Bot, Strategy
from sevens_engine.cards import CARDS, PASS, Move
from sevens_engine.errors import Illegal
from sevens_engine.records import record_of
from sevens_engine.search.match import Match
from sevens_engine.shapes import GameView
from sevens_engine.text import NAME_LENGTH, printable
from sevens_engine.views import SPECTATOR, Occupant, ViewContext, view_of

RANDOM = STRATEGIES["random"]


class Entrant:
    """A bot in a run, loaded. A built-in has a `strategy`, which needs no view and no clock."""

    def __init__(
        self,
        number: int,
        name: str,
        bot: str | Bot,
        *,
        isolated: bool,
        move_ms: int | None,
        output: Path | None = None,
        strategies: Mapping[str, Strategy] = STRATEGIES,
    ) -> None:
        self.number, self.name = number, name
        self.strategy = strategies.get(bot) if isinstance(bot, str) else None
        self.occupant = Occupant(
            printable(name)[-NAME_LENGTH:], str(bot) if self.strategy else None
        )
        if isinstance(bot, str):
            bot = load_bot(bot, isolated=isolated, move_ms=move_ms, output=output)
        self.bot = bot


class SeatedGame:
    """Game `number` of a run, from 0. With `forfeits`, a bot's fault does not raise `BotFailed`."""

    def __init__(
        self,
        number: int,
        match: Match,
        seated: Sequence[Entrant],
        forfeits: bool,
        activity: Activity,
    ) -> None:
        self.number, self.match, self.seated = number, match, seated
        self.seed = f"{match.seed}:{number}"
        """For the bots' own random generators."""
        self.context = ViewContext(f"game-{number + 1}", occupants=[bot.occupant for bot in seated])
        self.strategies = [bot.strategy for bot in seated]
        self.faults: list[Fault] = []
        self.thinking: dict[int, list[float]] = {}
        """By seat, the milliseconds of each move that was timed."""
        self._forfeits, self._activity = forfeits, activity
        self._players: dict[int, Player] = {}

    def ask(self, seat: int, view: GameView) -> Move:
        """The legal move of a seat that has no strategy. Raises `BotFault`."""
        entrant, activity = self.seated[seat], self._activity
        activity.bot, activity.since = entrant.number, monotonic()  # `begin`, less a call.
        if not (player := self._players.get(seat)):
            player = self._players[seat] = new_player(entrant.bot, self.seed)
        move = player(view)
        activity.since = 0
        if player.seconds is not None:
            self.thinking.setdefault(seat, []).append(1000 * player.seconds)
        return CARDS.get(move, PASS)

    def forfeit(self, fault: BotFault) -> Strategy:
        """Note the fault of the seat on turn, and give that seat to the strategy returned."""
        self._activity.end()
        match, hand = self.match, self.match.hand_in_play()
        seat, cause = hand.turn, fault.cause
        name = self.seated[seat].name
        if fault.move:
            try:
                match.move(fault.move)
            except Illegal as reason:
                cause = f"{cause} {reason}"
        if not self._forfeits:
            # A fresh view, since the bot may have changed the one that it was given.
            view = view_of(match, seat, self.context)
            failure = BotFailed(name, cause, match.seed, self.number + 1, view, fault.traceback)
            raise failure from fault.__cause__
        where = match.hand_number, len(hand.history) + 1
        self.faults.append(Fault(seat, name, fault.kind, *where, cause, fault.traceback))
        self.strategies[seat] = RANDOM
        return RANDOM

    def close(self) -> None:
        """Close its players."""
        for seat, player in self._players.items():
            if not player.needs_closing:
                continue
            if (
                idle := not self._activity.since
            ):  # Otherwise a bot was interrupted, and stays named.
                self._activity.begin(self.seated[seat].number)
            player.close()
            if idle:
                self._activity.end()

    @property
    def winner(self) -> int | None:
        """The seat credited with the game: none, if the seat that won had forfeited."""
        won = self.match.winner
        return None if any(fault.seat == won for fault in self.faults) else won

    def record(self) -> dict[str, Any]:
        """Its record, for `sevens replay`, with its `faults` if it had any."""
        faults = {"faults": [fault._asdict() for fault in self.faults]} if self.faults else {}
        return {
            **record_of(self.match, SPECTATOR, self.context.occupants, self.context.id),
            **faults,
        }
