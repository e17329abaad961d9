"""Who sits with whom, and on which deal."""

from collections.abc import Iterator
from random import Random
from typing import NamedTuple


class Sitting(NamedTuple):
    """One table's bots on one deal, which they play once from each seat. All count from 0."""

    number: int
    deal: int
    bots: tuple[int, ...]


def sitting_count(bots: int, players: int, deals: int) -> int:
    """The fewest sittings that give every bot this many deals."""
    return -(-max(bots, players) * deals // players)


def schedule(bots: int, players: int, deals: int, seed: str) -> Iterator[Sitting]:
    """Balanced tables, which follow from the arguments alone.

    Each seat goes to a bot that has played least, and among those to the one that has met the
    others at the table least. Tables share a deal until a bot would meet it again. With fewer
    bots than seats, some have two seats.
    """
    chance = Random(f"{seed}:schedule")
    played, met = [0] * bots, [[0] * bots for _ in range(bots)]
    deal = 0
    had_deal: set[int] = set()
    table: list[int] = []

    def claim(bot: int) -> tuple[float, ...]:
        meetings = sum(met[bot][other] for other in table)
        return table.count(bot), played[bot], bot in had_deal, meetings, chance.random()

    for number in range(sitting_count(bots, players, deals)):
        table.clear()
        for _ in range(players):
            bot = min(range(bots), key=claim)
            for other in table:
                met[bot][other] += 1
                met[other][bot] += 1
            played[bot] += 1
            table.append(bot)
        if not had_deal.isdisjoint(table):
            deal += 1
            had_deal.clear()
        had_deal.update(table)
        yield Sitting(number, deal, tuple(sorted(table, key=lambda _: chance.random())))
