"""The scheduler's order of work, and the end of work for a caller who has hung up."""

import asyncio
import json
import threading
import time

import pytest

from sevens_service.scheduling import SLICE_SECONDS, CallerGone, Job, Scheduler, current_job
from tests.harness.connections import connect
from tests.harness.processes import Server, eventually


def use_a_slice():
    stop = time.thread_time() + 1.1 * SLICE_SECONDS
    while time.thread_time() < stop:
        pass


async def work(scheduler, job, slices, done, name):
    current_job.set(job)
    for _ in range(slices):
        await scheduler.give_way()
        use_a_slice()
        done.append(name)


def test_an_owner_of_many_jobs_gets_the_share_of_an_owner_of_one():
    async def run(done):
        scheduler = Scheduler()
        many = [work(scheduler, Job("many"), 5, done, "many") for _ in range(30)]
        await asyncio.gather(*many, work(scheduler, Job("one"), 20, done, "one"))

    asyncio.run(run(done := []))
    assert done[:42].count("one") == 20


def test_an_owners_short_job_goes_before_its_long_ones():
    async def run(done):
        scheduler = Scheduler()
        long = asyncio.gather(*(work(scheduler, Job("app"), 5, done, "long") for _ in range(30)))
        while len(done) < 40:
            await asyncio.sleep(0)
        await work(scheduler, Job("app"), 1, done, "short")
        await long

    asyncio.run(run(done := []))
    assert done.index("short") <= 43


def test_one_owners_searches_leave_a_thread_for_another():
    async def run():
        scheduler, finish = Scheduler(), threading.Event()
        stuck = asyncio.gather(*(scheduler.run_in_thread(finish.wait, "one") for _ in range(20)))
        await asyncio.sleep(0)
        await asyncio.wait_for(scheduler.run_in_thread(finish.set, "another"), 20)
        return await stuck

    assert asyncio.run(run()) == [True] * 20


def test_a_cancelled_job_holds_up_nobody():
    async def run(done):
        scheduler = Scheduler()
        jobs = [asyncio.create_task(work(scheduler, Job("app"), 3, done, n)) for n in range(3)]
        await asyncio.sleep(0)
        jobs[1].cancel()
        await asyncio.wait(jobs)

    asyncio.run(run(done := []))
    assert sorted(done) == [0, 0, 0, 2, 2, 2]


def test_a_job_stops_when_its_caller_has_gone():
    async def run(done):
        gone = asyncio.get_running_loop().create_future()
        gone.set_result(None)
        await work(Scheduler(), Job("app", gone), 10, done, "slice")

    with pytest.raises(CallerGone):
        asyncio.run(run(done := []))
    assert done == ["slice"]


@pytest.mark.parametrize("players", [2, 4])
def test_long_matches_are_not_played_for_a_caller_who_has_hung_up(players):
    rules = {"hands_to_play": 50, "leftover_points": "pips"}
    body = json.dumps({"seats": [{"bot": "expert"}] * players, "rules": rules, "auto_deal": True})
    request = f"POST /v1/games HTTP/1.1\r\nHost: x\r\nContent-Length: {len(body)}\r\n\r\n{body}"
    with Server() as server:
        callers = [connect(server, request) for _ in range(40)]
        spent = server.cpu_seconds()
        eventually(lambda: server.cpu_seconds() > spent + 0.2)
        for caller in callers:
            caller.close()
        eventually(lambda: server.output().count('"route":"createGame"') == 40)
        assert '"status":499' in server.output()
        assert '"status":201' not in server.output()
