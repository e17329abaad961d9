"""Plays batches through `Match`: for a bot that needs a view, a record, or any house rule."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import groupby
from pathlib import Path
from time import perf_counter
from typing import Any

from sevens_engine.arena import rng
from sevens_engine.arena.compiled.kernel import accumulate_deal
from sevens_engine.arena.faults import Fault
from sevens_engine.arena.games import GameRunner
from sevens_engine.arena.hosting.loading import check_bot
from sevens_engine.arena.hosting.players import close_bot
from sevens_engine.arena.hosting.process_bots import IsolatedBot
from sevens_engine.arena.hosting.seeding import generators_restored
from sevens_engine.arena.jobs import Activity
from sevens_engine.arena.plan import Plan
from sevens_engine.arena.seated_game import Entrant, SeatedGame
from sevens_engine.arena.tally import Tally
from sevens_engine.bots import Strategy


@dataclass(slots=True)
class Batch:
    """The results of some games. Games and bots go by their numbers, from 0."""

    tally: Tally
    seconds: float = 0
    thinking: dict[int, list[float]] = field(default_factory=dict)
    faults: list[tuple[int, int, Fault]] = field(default_factory=list)
    """Each with its game and its bot."""
    faulted_records: dict[int, dict[str, Any]] = field(default_factory=dict)


class MatchBackend:
    """Plays a plan's games, with the same deals and rolls as the kernel."""

    def __init__(self, plan: Plan, strategies: Mapping[str, Strategy], activity: Activity) -> None:
        self._plan = plan
        self._key = rng.key_of(plan.seed)
        self._runner = GameRunner(plan.rules, plan.seed, plan.forfeit, activity)
        self._entrants: list[Entrant] = []
        for number, (name, bot) in enumerate(zip(plan.names, plan.bots, strict=True)):
            activity.begin(number)
            entrant = Entrant(
                number,
                name,
                bot,
                isolated=plan.isolated,
                move_ms=plan.move_ms,
                strategies=strategies,
            )
            self._entrants.append(entrant)
            if isinstance(entrant.bot, IsolatedBot):
                check_bot(entrant.bot)
        activity.end()

    def play(self, games: range) -> Batch:
        """Play these games. Raises `BotFailed` at the first fault, unless the plan has forfeits."""
        players, started = self._plan.players, perf_counter()
        # With forfeits, one more column counts the games that nobody is credited with.
        columns = players + self._plan.forfeit
        batch = Batch(Tally.empty(columns))
        turns, order, deal_wins = 0, [0] * players, [0] * columns
        with generators_restored():
            for deal, numbers in groupby(games, lambda game: game // players):
                rng.seat_bots(self._key, deal, order)
                entrants = [self._entrants[bot] for bot in order]
                for game in self._runner.play_deal(deal, entrants, numbers):
                    turns += sum(len(hand.history) for hand in game.match.finished_hands)
                    deal_wins[
                        -1 if (seat := game.winner) is None else game.seated[seat].number
                    ] += 1
                    self._note(batch, game)
                accumulate_deal(deal_wins, batch.tally.wins, batch.tally.products)
        batch.tally = replace(batch.tally, turns=turns)
        batch.seconds = perf_counter() - started
        return batch

    def close(self) -> None:
        for entrant in self._entrants:
            close_bot(entrant.bot)

    def _note(self, batch: Batch, game: SeatedGame) -> None:
        plan = self._plan
        if plan.save_to and game.number in plan.saved_games:
            save_record(plan.save_to, game.number, game.record())
        if game.faults:
            batch.faults += [(game.number, game.seated[f.seat].number, f) for f in game.faults]
            batch.faulted_records[game.number] = game.record()
        if plan.isolated:
            for seat, times in game.thinking.items():
                batch.thinking.setdefault(game.seated[seat].number, []).extend(times)


def save_record(folder: Path, game: int, record: dict[str, Any]) -> None:
    """Write the record of a game, numbered from 0, to a file of its own."""
    (folder / f"game-{game + 1}.json").write_text(json.dumps(record) + "\n", encoding="utf-8")
