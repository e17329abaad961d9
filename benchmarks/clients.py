"""The CPU time of the Python client, sync and async, for the same games.

python -m benchmarks.clients
"""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from statistics import median

from sevens_client import AsyncSevens, GameView, Sevens
from tests.harness.processes import Server

ROUNDS = 3


def first_legal(view: GameView) -> str:
    return next(iter(view["legal_moves"]["cards"]), "pass")


def play_sync(url: str, games: int, seats: int) -> int:
    """Play these games all at once, with a thread for each remote seat. Gives the moves made."""
    with Sevens(url) as sevens, ThreadPoolExecutor(games * seats) as threads:
        hosts = [sevens.create_game(**options(seed, seats)) for seed in range(games)]
        handles = [host.seat(seat) for host in hosts for seat in range(seats)]
        return remote_moves([*threads.map(lambda seat: seat.run(first_legal), handles)])


def play_async(url: str, games: int, seats: int) -> int:
    """The same, with a task for each seat."""

    async def play() -> list[GameView]:
        async with AsyncSevens(url) as sevens:
            hosts = [await sevens.create_game(**options(seed, seats)) for seed in range(games)]
            handles = [host.seat(seat) for host in hosts for seat in range(seats)]
            return await asyncio.gather(*(seat.run(first_legal) for seat in handles))

    return remote_moves(asyncio.run(play()))


def options(seed: int, seats: int) -> dict:
    return {"seats": [{}] * seats + [{"bot": "random"}] * (4 - seats), "seed": seed}


def remote_moves(views: list[GameView]) -> int:
    return sum(len(view["moves"][(view["you"] - view["opener"]) % 4 :: 4]) for view in views)


def cpu_ms_per_move(play: Callable[..., int], url: str, games: int, seats: int) -> float:
    began = time.process_time()
    moves = sum(play(url, games, seats) for _ in range(max(20 // (games * seats), 1)))
    return 1000 * (time.process_time() - began) / moves


def main() -> None:
    print("Games at once  Remote seats  Sync, ms a move  Async, ms a move  Ratio")
    with Server(log_level="warning") as server:
        play_async(server.url, 1, 1)  # httpx imports its backend when it is first used.
        for games, seats in ((1, 1), (20, 1), (5, 4), (20, 4)):
            rounds = [
                [
                    cpu_ms_per_move(play, server.url, games, seats)
                    for play in (play_sync, play_async)
                ]
                for _ in range(ROUNDS)
            ]
            sync, other = map(median, zip(*rounds, strict=True))
            print(f"{games:13}  {seats:12}  {sync:15.2f}  {other:16.2f}  {other / sync:5.2f}")


if __name__ == "__main__":
    main()
