"""Who sits with whom."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple


class Round(NamedTuple):
    """One table's games, in which each of its bots has each seat once. Both count from 0."""

    first_game: int
    bots: tuple[int, ...]


class Schedule:
    """Balanced tables, until each bot has had `rounds` rounds, counting those given to `add`.

    Each seat goes to a bot that has played least, and among those to the one that has met the
    others at the table least. With fewer bots than seats, some have two seats. A table follows
    from the seed and the rounds before it, so a run that is resumed goes on as it would have.
    """

    def __init__(self, bots: Sequence[int], players: int, rounds: int, seed: str) -> None:
        self._players, self._seed = players, seed
        self._needed, self._seats = dict.fromkeys(bots, rounds), dict.fromkeys(bots, 0)
        self._met = {bot: dict.fromkeys(bots, 0) for bot in bots}

    def add(self, table: Sequence[int]) -> None:
        """Count a round between these bots."""
        for bot in set(table):
            self._needed[bot] -= 1
        for bot in table:
            self._seats[bot] += 1
            for other in table:
                self._met[bot][other] += 1

    def rounds_left(self) -> int:
        """The fewest rounds that give every bot its share."""
        needs = [max(needed, 0) for needed in self._needed.values()]
        return max(*needs, -(-sum(needs) // self._players))

    def rounds(self, first_game: int) -> Iterator[Round]:
        """The rounds that are left, numbered on from this game."""
        players = self._players
        for game in range(first_game, first_game + players * self.rounds_left(), players):
            table = self._next_table(Random(f"{self._seed}:schedule:{game}"))
            self.add(table)
            yield Round(game, tuple(table))

    def _next_table(self, chance: Random) -> list[int]:
        bots = chance.sample(list(self._seats), len(self._seats))
        table: list[int] = []

        def claim(bot: int) -> tuple[int, ...]:
            meetings = sum(map(self._met[bot].__getitem__, table))
            return table.count(bot), -self._needed[bot], self._seats[bot], meetings

        for _ in range(self._players):
            table.append(min(bots, key=claim))
        return chance.sample(table, len(table))
