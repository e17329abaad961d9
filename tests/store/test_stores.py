"""One suite, which every store must pass."""

import asyncio
import inspect
import secrets
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from queue import Empty, SimpleQueue

import pytest

from sevens_service.concurrency import wait_for
from sevens_service.storage import Change, Commit, Conflict
from sevens_service.storage.redis import RedisStore
from sevens_service.storage.sqlite import SqliteStore
from tests.harness.processes import eventually


class Blocking:
    """A store, whose methods run on its event loop and return their results."""

    def __init__(self, store):
        self._store = store
        self.indexes = getattr(store, "indexes", None)
        self.location = getattr(store, "location", None)

    def __getattr__(self, name):
        async def call(*arguments):
            result = getattr(self._store, name)(*arguments)
            return await result if inspect.isawaitable(result) else result

        return lambda *arguments: wait_for(call(*arguments))


@pytest.fixture(params=["sqlite", "redis", pytest.param("cluster", marks=pytest.mark.slow)])
def open_store(request, tmp_path):
    """Each call opens the same store again, as another process would."""
    opened = []

    def open_store():
        if request.param == "sqlite":
            opened.append(Blocking(SqliteStore(tmp_path)))
        else:
            name = "redis_server" if request.param == "redis" else "cluster"
            opened.append(Blocking(RedisStore(request.getfixturevalue(name).url)))
        assert opened[-1].check() == []
        return opened[-1]

    yield open_store
    for store in opened:
        store.close()


@pytest.fixture
def store(open_store):
    return open_store()


def load(store, game_id, key=None):
    [stored] = store.load([(game_id, key)])
    return stored


def write(store, game_id, state=b"next", entries=(), receipt=None, ttl=60):
    stored = load(store, game_id)
    commit = Commit(game_id, stored and stored.state, state, entries, receipt, ttl)
    assert store.commit([commit]) == [None]


def written(store, commits):
    """For each commit, True if it was written and False for a conflict."""
    errors = store.commit(commits)
    assert all(error is None or isinstance(error, Conflict) for error in errors)
    return [error is None for error in errors]


def new_game(store, **options):
    game_id = secrets.token_hex(11)
    write(store, game_id, b"first", **options)
    return game_id


def test_what_is_committed_is_loaded(store):
    game_id = new_game(store, entries=[b"a", b"\0\xff"], receipt=(b"key", b"receipt"))
    assert load(store, game_id, b"key") == (b"first", b"receipt")
    assert load(store, game_id, b"other") == (b"first", None)
    assert store.read_log(game_id, 0, 10) == [b"a", b"\0\xff"]


def test_a_game_that_is_not_there(store):
    assert store.load([("nothing", None), ("nothing", b"key")]) == [None, None]
    assert store.read_log("nothing", 0, 10) == []
    assert written(store, [Commit("nothing", b"12345678", b"state", [b"a"], None, 60)]) == [False]


def test_a_commit_on_an_old_state_writes_nothing(store):
    game_id = new_game(store)
    old = load(store, game_id)
    write(store, game_id)
    for before in (old.state, None):
        stale = Commit(game_id, before, b"stale", [b"entry"], (b"key", b"receipt"), 60)
        assert written(store, [stale]) == [False]
    assert load(store, game_id, b"key") == (b"next", None)
    assert store.read_log(game_id, 0, 10) == []


def test_a_commit_with_a_key_that_is_already_there_writes_nothing(store):
    game_id = new_game(store, receipt=(b"key", b"receipt"))
    again = Commit(game_id, b"first", b"next", [b"entry"], (b"key", b"another"), 60)
    assert written(store, [again]) == [False]
    assert load(store, game_id, b"key") == (b"first", b"receipt")


def test_of_many_commits_on_one_state_one_wins(store):
    game_id = new_game(store)
    commits = [
        Commit(game_id, b"first", b"%d" % number, [b"entry"], None, 60) for number in range(40)
    ]
    with ThreadPoolExecutor(40) as pool:
        verdicts = list(pool.map(lambda commit: written(store, [commit])[0], commits))
    assert sorted(verdicts) == [False] * 39 + [True]
    assert store.read_log(game_id, 0, 10) == [b"entry"]


def test_each_of_many_games_gets_its_own_verdict(store):
    ids = [new_game(store) for _ in range(30)]
    loaded = store.load([(game_id, None) for game_id in ids])
    write(store, ids[7], b"moved on")
    commits = [
        Commit(game_id, stored.state, game_id.encode(), [], None, 60)
        for game_id, stored in zip(ids, loaded, strict=True)
    ]
    assert written(store, commits) == [place != 7 for place in range(30)]
    states = [stored.state for stored in store.load([(game_id, None) for game_id in ids])]
    assert states == [b"moved on" if each == ids[7] else each.encode() for each in ids]


def test_a_long_log_is_read_in_slices(store):
    entries = [b"%d" % number for number in range(20_000)]
    game_id = new_game(store, entries=entries[:5])
    write(store, game_id, entries=entries[5:])
    assert store.read_log(game_id, 3, 4) == entries[3:7]
    assert store.read_log(game_id, 19_999, 10) == entries[-1:]


def test_deleting_takes_all_of_a_game(store):
    game_id = new_game(store, entries=[b"a"], receipt=(b"key", b"receipt"))
    store.delete(game_id)
    assert load(store, game_id) is None
    write(store, game_id)
    assert (load(store, game_id, b"key").receipt, store.read_log(game_id, 0, 10)) == (None, [])


def test_all_of_a_game_expires_unless_it_is_written_to(store):
    renewed = new_game(store, entries=[b"a"], receipt=(b"key", b"receipt"), ttl=2)
    write(store, renewed, ttl=60)
    left_alone = new_game(store, entries=[b"a"], receipt=(b"key", b"receipt"), ttl=2)
    eventually(lambda: load(store, left_alone) is None)
    assert (load(store, renewed, b"key").receipt, store.read_log(renewed, 0, 9)) == (
        b"receipt",
        [b"a"],
    )
    write(store, left_alone)
    assert (load(store, left_alone, b"key").receipt, store.read_log(left_alone, 0, 9)) == (None, [])


@pytest.mark.parametrize("writer", ["the same process", "another process"])
def test_a_subscriber_hears_once_it_is_subscribed_and_then_of_its_own_game(
    store, open_store, writer
):
    writing = store if writer == "the same process" else open_store()
    game_id, other, heard = new_game(store), new_game(store), SimpleQueue()
    store.subscribe(game_id, heard.put)
    assert heard.get(timeout=10) is None
    write(writing, other, b"another game")
    write(writing, game_id, state := secrets.token_bytes(100), [b"a", b"\xff"])
    is_polled = writing is not store and "SQLite" in store.location
    assert heard.get(timeout=10) == (None if is_polled else Change(state, [b"a", b"\xff"]))
    writing.delete(game_id)
    assert heard.get(timeout=10) is None
    store.unsubscribe(game_id)
    write(writing, game_id)
    with pytest.raises(Empty):
        heard.get(timeout=0.3)


def test_a_game_with_the_same_id_in_another_database_is_never_passed_on(redis_server):
    ours, theirs = (Blocking(RedisStore(f"{redis_server.url}/{number}")) for number in (2, 3))
    with closing(ours), closing(theirs):
        game_id, heard = new_game(theirs), SimpleQueue()
        ours.subscribe(game_id, heard.put)
        assert heard.get(timeout=10) is None
        write(theirs, game_id)
        assert heard.get(timeout=10) is None


@pytest.mark.slow
def test_a_log_that_an_older_instance_appends_to_behind_its_placeholder_reads_whole(cluster):
    with closing(Blocking(RedisStore(cluster.url))) as store:
        game_id = new_game(store)
        assert store.read_log(game_id, 0, 10) == []
        cluster.primary_of(game_id).client.rpush(f"sevens:{{{game_id}}}:log", b"a", b"b")
        assert store.read_log(game_id, 1, 10) == [b"b"]
        write(store, game_id, entries=[b"c"])
        assert store.read_log(game_id, 0, 10) == [b"a", b"b", b"c"]


def test_commits_of_different_callers_share_a_script(own_redis):
    async def commit_at_once():
        commits = [Commit(str(number), None, b"state", [], None, 60) for number in range(20)]
        return await asyncio.gather(*(store.commit([commit]) for commit in commits))

    store = RedisStore(own_redis.url)
    wait_for(store.check())
    own_redis.client.config_resetstat()
    assert wait_for(commit_at_once()) == [[None]] * 20
    assert own_redis.client.info("commandstats")["cmdstat_evalsha"]["calls"] == 1
    wait_for(store.close())


def test_a_counter_counts_until_its_window_ends(store):
    name = secrets.token_hex(8)
    assert [store.count(name, 60)[0] for _ in range(3)] == [1, 2, 3]
    assert 50 < store.count(name, 60)[1] <= 60
    brief = secrets.token_hex(8)
    assert store.count(brief, 1) == (1, 1)
    eventually(lambda: store.count(brief, 1)[0] == 1)


def test_a_task_is_leased_when_it_is_due_and_outlives_its_worker(store):
    indexes, queue = Blocking(store.indexes), secrets.token_hex(4)
    indexes.enqueue(queue, "game", 200, 3, 100, ["a:1"])
    indexes.enqueue(queue, "game", 900, 2, 110, ["a:1", "b:2"])
    assert (indexes.claim(queue, 199, 500, 8), indexes.queue_size(queue)) == ([], 1)
    [task] = indexes.claim(queue, 200, 500, 8)
    assert (task.game_id, task.version, task.notes.split()) == ("game", 3, ["a:1", "b:2"])
    assert indexes.claim(queue, 499, 800, 8) == []
    [task] = indexes.claim(queue, 500, 800, 8)
    task.attempts = 4
    indexes.finish(task, 1_800_000_000_000, 600)
    [task] = indexes.claim(queue, 1_800_000_000_000, 1_900_000_000_000, 8)
    assert task.attempts == 4
    indexes.finish(task, None, 700)
    assert indexes.queue_size(queue) == 0


def test_a_task_that_is_enqueued_while_it_is_leased_is_not_lost(store):
    indexes, queue = Blocking(store.indexes), secrets.token_hex(4)
    indexes.enqueue(queue, "game", 100, 1, 100, [])
    [task] = indexes.claim(queue, 100, 500, 8)
    indexes.enqueue(queue, "game", 110, 2, 110, [])
    assert indexes.claim(queue, 120, 500, 8) == []
    indexes.finish(task, None, 130)
    assert [task.version for task in indexes.claim(queue, 130, 500, 8)] == [2]


@pytest.mark.parametrize("writer", ["the same process", "another process"])
def test_a_watcher_hears_of_each_task_that_becomes_the_earliest(store, open_store, writer):
    indexes, queue, heard = Blocking(store.indexes), secrets.token_hex(4), SimpleQueue()
    writing = indexes if writer == "the same process" else Blocking(open_store().indexes)
    is_polled = writing is not indexes and "SQLite" in store.location

    def hears_of(due):
        assert heard.get(timeout=10) == ((None, 0) if is_polled else (queue, due))
        assert indexes.next_due(queue) == due

    indexes.watch(lambda name, due: name in (queue, None) and heard.put((name, due)))
    assert (heard.get(timeout=10), indexes.next_due(queue)) == ((None, 0), None)
    writing.enqueue(queue, "late", 1_900_000_000_000, 1, 100, [])
    hears_of(1_900_000_000_000)
    writing.enqueue(queue, "game", 200, 1, 100, [])
    hears_of(200)
    [task] = indexes.claim(queue, 200, 900, 8)
    assert indexes.next_due(queue) == 900
    writing.finish(task, 300, 250)
    hears_of(300)


def test_each_game_is_on_one_of_the_shards(store):
    names = {store.shard_of(secrets.token_hex(11)) for _ in range(200)}
    assert names == set(store.shards())
    assert names == ({"0", "1", "3"} if "cluster" in store.location else {""})


def test_a_list_is_read_from_its_highest_entry_down(store):
    indexes, name = Blocking(store.indexes), secrets.token_hex(4)
    for number in range(30):
        indexes.add(name, f"{number:02}")
    indexes.remove(name, "28")
    assert indexes.page(name, None, 3) == ["29", "27", "26"]
    assert indexes.page(name, "02", 3) == ["01", "00"]


def test_a_register_changes_only_from_the_value_expected(store):
    indexes, name = Blocking(store.indexes), secrets.token_hex(4)
    assert [
        indexes.swap(name, old, new, 60) for old, new in (("", "a"), ("", "b"), ("a", "c"))
    ] == ["a", "a", "c"]
