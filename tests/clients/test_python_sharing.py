"""One Python client, shared by processes, threads and event loops."""

import asyncio
import sys
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from sevens_client import AsyncSevens, Sevens
from sevens_client.aio import pool
from tests.clients.installs import run
from tests.harness.api import first_legal

# A fork is safe only in a process with no other threads, so these run in one of their own.
FORKING = """
import asyncio, multiprocessing, httpx
from sevens_client import AsyncSevens, Sevens

def in_children(function, items):
    with multiprocessing.get_context("fork").Pool(4) as pool:
        return pool.map(function, items, chunksize=1)

def refusal(call):
    try:
        call()
    except RuntimeError as error:
        return str(error)
"""


def forking(server, program):
    return run(sys.executable, "-c", FORKING + program, url=server.url)


@pytest.mark.parametrize(
    "client",
    [
        "sevens, done = Sevens(), lambda result: result",
        "sevens, done = AsyncSevens(), asyncio.run",
    ],
    ids=["sync", "async"],
)
def test_after_a_fork_each_process_gets_its_own_answers(server, client):
    program = f"""
{client}
ids = [game.id for game, _ in done(sevens.create_games([{{}}] * 100))]
def id_in_view(game_id):
    return done(sevens.game(game_id)).last_view["id"]
print(in_children(id_in_view, ids) == ids, id_in_view(ids[0]) == ids[0])
"""
    assert forking(server, program) == "True True\n"


def test_a_socket_and_a_used_httpx_client_refuse_to_cross_a_fork(server):
    program = """
used, unused = Sevens(http=httpx.Client()), Sevens(http=httpx.Client())
game = used.create_game(seed=42, auto_deal=True)
def try_each(_):
    calls = game.view, lambda: socket.play("7D"), unused.create_game, socket.close
    return [refusal(call) for call in calls]
with game.connect() as socket:
    print(*in_children(try_each, [0])[0], socket.play("7D")["moves"], sep="\\n")
"""
    http, socket, *rest = forking(server, program).splitlines()
    assert "connections from before a fork" in http
    assert "not open in this process" in socket
    assert rest == ["None", "None", "['7D']"]


def test_one_async_client_serves_one_event_loop_after_another_and_leaves_nothing_open(server):
    program = """
import asyncio, gc
from sevens_client import AsyncSevens
sevens = AsyncSevens()
game = asyncio.run(sevens.create_game(seed=42, auto_deal=True))
async def play(move):
    async with sevens:
        return await game.move(move)
asyncio.run(game.view()), asyncio.run(play("7D")), asyncio.run(play("pass"))
print(asyncio.run(game.view())["moves"])
del sevens, game
gc.collect()
"""
    show_warnings = "import sys; sys.stderr = sys.stdout\n"
    output = run(sys.executable, "-Wdefault", "-c", show_warnings + program, url=server.url)
    assert output == "['7D', 'pass']\n"


def test_event_loops_on_several_threads_share_one_async_client(server):
    sevens = AsyncSevens(server.url)

    async def play():
        game = await sevens.create_game(seats=[{}, {"bot": "random"}])
        return await game.seat(0).run(first_legal)

    with ThreadPoolExecutor() as threads:
        views = list(threads.map(lambda _: asyncio.run(play()), range(3)))
    assert [view["status"] for view in views] == ["finished"] * 3


def test_connections_are_reused_and_closed_when_idle_or_with_the_client(server, monkeypatch):
    def ports():
        open_now = psutil.Process().net_connections()
        return {each.laddr for each in open_now if each.raddr and each.raddr.port == server.port}

    async def use():
        others = ports()
        async with AsyncSevens(server.url) as sevens:
            game = await sevens.create_game()
            await asyncio.gather(*(game.view() for _ in range(30)))
            opened = ports() - others
            await asyncio.gather(*(game.view() for _ in range(30)))
            assert len(opened) == 30 >= len(ports() - others)
            monkeypatch.setattr(pool, "monotonic", lambda: 1e12)
            await game.view()
            assert len(ports() - others) == 1
        assert not ports() - others

    asyncio.run(use())


def test_a_closed_client_says_so(server):
    with Sevens(server.url) as sevens:
        game = sevens.create_game()
    with pytest.raises(RuntimeError, match="has been closed"):
        game.view()
