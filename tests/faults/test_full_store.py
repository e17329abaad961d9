"""A store that is nearly full lets its games finish, and one that is full can be freed."""

import operator
import shutil
import sqlite3
import time
from contextlib import closing
from uuid import uuid4

import pytest

from sevens_service.concurrency import wait_for
from sevens_service.storage import Commit, Conflict, StoreFull
from sevens_service.storage.redis import RedisStore
from sevens_service.storage.sqlite import SqliteStore
from tests.harness.api import Api, code, ok
from tests.harness.cluster import one_node_cluster
from tests.harness.disk import small_disk
from tests.harness.processes import Redis, Server, eventually

APPS = "[greedy]\nkeys = ['greedy']\n[modest]\nkeys = ['modest']"
LARGE = {"metadata": {"filler": "x" * 2000}}


@pytest.fixture(params=["redis", "redis+cluster", "sqlite"])
def small_store(request):
    """The settings for a store with room for some hundreds of games, and a count of its parts.

    Counting also holds a Redis at 95% of its memory, which its own buffers would otherwise vary.
    """
    if request.param == "sqlite":
        with small_disk("4m") as disk:

            def rows():
                with closing(sqlite3.connect(disk.folder / "games.sqlite3")) as db:
                    tables = "games", "lists", "tasks"
                    return [db.execute(f"SELECT COUNT(*) FROM {t}").fetchone() for t in tables]

            yield {"data_dir": disk.folder}, rows
    else:
        with (one_node_cluster if "cluster" in request.param else Redis)() as redis:
            redis.client.config_set("maxmemory", redis.client.info()["used_memory"] + 3 * 2**20)

            def entries():
                redis.client.config_set("maxmemory", int(redis.client.info()["used_memory"] / 0.95))
                keys = redis.client.keys("sevens:list:*") + redis.client.keys("sevens:queue:*:due")
                return len(redis.client.keys("sevens:{*")), sum(map(redis.client.zcard, keys))

            yield {"redis_url": f"{request.param}://127.0.0.1:{redis.port}"}, entries


def fill(api):
    """Create games until the store refuses one. Returns their hosts."""
    hosts = []
    for _ in range(1000):
        answer = api.post("/v1/bulk/games", json={"games": [LARGE] * 20})
        results = answer.json().get("results", [])
        hosts += [api.host_of(each) for each in results if not each["error"]]
        if answer.is_error:
            assert code(answer) == "storage_full"
            return hosts
    raise AssertionError("the store never filled")


def test_one_app_cannot_fill_the_store_until_anothers_games_stop(small_store):
    settings, count_parts = small_store
    with (
        Server(apps=APPS, **settings) as server,
        Api(server.url, headers={"X-API-Key": "greedy"}) as greedy,
        Api(server.url, headers={"X-API-Key": "modest"}) as modest,
    ):
        playing = [modest.create(key := str(uuid4()), auto_deal=True) for _ in range(2)]
        hosts = fill(greedy)
        assert modest.create(key, auto_deal=True).id == playing[-1].id
        for host in playing:
            assert host.play_hand()["status"] == "finished"
        ok(modest.get("/readyz"))

        before = count_parts()
        for _ in range(20):
            assert code(greedy.post("/v1/games", json={"tag": str(uuid4())})) == "storage_full"
        # A refused game leaves only a task, which is due at once.
        eventually(lambda: all(map(operator.le, count_parts(), before)))

        for host in hosts[:250]:
            assert host.delete().status_code == 204
        modest.create()


def test_a_nearly_full_redis_refuses_only_new_games_and_does_not_count_them(own_redis):
    def commit(*fields):
        [error] = wait_for(store.commit([Commit(*fields, [], None, 60)]))
        return error and type(error)

    store = RedisStore(own_redis.url)
    own_redis.client.set("ballast", bytes(20 * 2**20))
    assert commit("old", None, b"first") is None
    own_redis.client.config_set("maxmemory", int(own_redis.client.info()["used_memory"] / 0.95))
    assert commit("new", None, b"first") is StoreFull
    assert commit("old", None, b"again") is Conflict
    assert commit("old", b"first", b"second") is None
    with pytest.raises(StoreFull):
        wait_for(store.count("creator", 60))
    assert wait_for(store.count("creator", 60, 0))[0] == 0
    assert wait_for(store.indexes.swap("register", "", "value", 60)) == "value"
    wait_for(store.close())


@pytest.mark.parametrize("restart", [False, True])
def test_a_disk_that_another_program_fills_can_be_freed_by_deleting_games(restart):
    with small_disk("4m") as disk, Server(data_dir=disk.folder) as server, Api(server.url) as api:
        playing = api.create(auto_deal=True)
        made = ok(api.post("/v1/bulk/games", json={"games": [LARGE] * 100}))["results"]
        made += ok(api.post("/v1/bulk/games", json={"games": [LARGE] * 100}))["results"]
        disk.fill()
        assert code(api.post("/v1/games")) == "storage_full"
        if restart:
            server.restart()
            disk.fill()
        for each in made:
            assert api.host_of(each).delete().status_code == 204
        disk.fill()
        assert playing.play_hand()["status"] == "finished"
        api.create()


def test_expired_games_make_room_on_a_full_disk():
    with small_disk("4m") as disk:
        store = SqliteStore(disk.folder)
        games = [Commit(str(n), None, bytes(20_000), [], None, 1) for n in range(40)]
        assert wait_for(store.commit(games)) == [None] * 40
        disk.fill()
        time.sleep(1.1)
        assert wait_for(store.count("creator", 60))[0] == 1
        assert wait_for(store.commit([Commit("new", None, b"state", [], None, 60)])) == [None]
        wait_for(store.close())


def test_games_in_play_that_fill_the_disk_can_still_be_deleted():
    def grow_until_refused(game_id):
        state = wait_for(store.load([(game_id, None)]))[0].state
        for _ in range(1000):
            commit = Commit(game_id, state, state := uuid4().bytes, [bytes(900)] * 20, None, 60)
            if isinstance(wait_for(store.commit([commit]))[0], StoreFull):
                return
        raise AssertionError("the disk never filled")

    with small_disk("4m") as disk:
        store = SqliteStore(disk.folder)
        ids = [str(number) for number in range(6)]
        wait_for(store.commit([Commit(each, None, b"first", [], None, 60) for each in ids]))
        for game_id in ids[1:]:
            grow_until_refused(ids[0])
            wait_for(store.delete(game_id))
        assert shutil.disk_usage(disk.folder).free < 400_000
        grow_until_refused(ids[0])
        with pytest.raises(StoreFull):  # So that no turn runs out meanwhile.
            wait_for(store.indexes.swap("register", "", "value", 60))
        wait_for(store.close())
