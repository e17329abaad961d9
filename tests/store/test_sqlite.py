"""What only SQLite must see to: its one thread, and other processes on its file."""

import asyncio
import sqlite3
from contextlib import closing

import pytest

from sevens_service.concurrency import wait_for
from sevens_service.scheduling import Job, current_job
from sevens_service.storage import Commit, StoreUnavailable
from sevens_service.storage.sqlite import SqliteStore


def new_game(game_id, events=0):
    return Commit(game_id, None, b"state", [b"an event of some bytes"] * events, None, 60)


@pytest.mark.parametrize(
    ("games_per_call", "calls_per_job", "owner"),
    [(1000, 1, "mover"), (1, 1000, "mover"), (1, 1, "another")],
    ids=["one call", "one request", "another owner's requests"],
)
def test_a_move_does_not_wait_for_the_end_of_a_burst_of_writes(
    tmp_path, games_per_call, calls_per_job, owner
):
    async def race():
        store, calls = SqliteStore(tmp_path), []
        games = [new_game(str(number), events=100) for number in range(1000)]
        for start in range(0, 1000, games_per_call):
            if len(calls) % calls_per_job == 0:
                current_job.set(Job(owner))
            calls.append(asyncio.create_task(store.commit(games[start : start + games_per_call])))
        writing = asyncio.gather(*calls)
        await asyncio.sleep(0)
        current_job.set(Job("mover"))
        assert await store.commit([new_game("late")]) == [None]
        [stored] = await store.load([("500", None)])
        errors = [error for errors in await writing for error in errors]
        await store.close()
        return stored, errors

    assert wait_for(race()) == (None, [None] * 1000)


def test_no_process_writes_while_another_holds_the_lock_that_covers_checkpoints(tmp_path):
    async def write_twice():
        store = SqliteStore(tmp_path)
        with closing(sqlite3.connect(tmp_path / "games.lock", isolation_level=None)) as other:
            other.execute("BEGIN IMMEDIATE")
            [refused] = await store.commit([new_game("game")])
            assert await store.load([("game", None)]) == [None]
        [written] = await store.commit([new_game("game")])
        await store.close()
        return type(refused), written

    assert wait_for(write_twice()) == (StoreUnavailable, None)
