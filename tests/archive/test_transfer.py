"""Export and import: everything arrives, between any two stores, and nothing is undone."""

import gzip
import json
import shutil
import sqlite3
import stat
import subprocess
import time
from contextlib import ExitStack, closing
from uuid import uuid4

import pytest

from tests.archive.recount import check_archive
from tests.archive.sites import BOTS, serving
from tests.archive.traces import every_answer, leave_traces
from tests.harness.api import Api, first_legal, ok
from tests.harness.cluster import Cluster
from tests.harness.in_process import FakeClock, in_process
from tests.harness.processes import SEVENS, Redis, Server, clean_environment, eventually
from tests.harness.sockets import Socket
from tests.harness.transfer import import_at, transfer

slow = pytest.mark.slow


@pytest.fixture
def new_place(request, tmp_path):
    """Makes the settings of an empty store and an empty archive."""
    with ExitStack() as servers:

        def new_place(kind="sqlite"):
            if kind == "sqlite":
                return {"data_dir": tmp_path / uuid4().hex}
            store = servers.enter_context(Redis() if kind == "redis" else Cluster(replicas=False))
            archive_url = request.getfixturevalue("postgres").new_database()
            return {"redis_url": store.url, "archive_url": archive_url}

        yield new_place


@pytest.fixture
def file(tmp_path):
    return tmp_path / "backup.jsonl"


def lines_of(file):
    return [*map(json.loads, file.read_bytes().splitlines())]


def contents(place, file):
    """All that a place holds but the times, which an import rounds up to the second."""
    transfer("export", file, place)
    lines = [line | {"expires_at": None} for line in lines_of(file)[1:]]
    return sorted(
        json.dumps(line | {"receipts": sorted(line.get("receipts", ()))}) for line in lines
    )


def shown(app, games):
    games = [host.through(app) for host in games]
    answers = [app.results(limit=200), app.leaderboard("spring"), app.stats("rival")]
    for query in ({}, {"finished": True}, {"finished": False}, {"user_id": "rival"}, {"tag": "a"}):
        answers.append(app.each("/v1/games", "games", **query))
    for host in games:
        answers += host.view(), host.events(), host.record(), ok(app.get(f"{host.path}/tokens"))
        answers.append(app.get(f"/v1/results/{host.id}").json())
    return answers


@pytest.mark.parametrize(
    "kinds",
    [
        ("sqlite", "sqlite"),
        pytest.param(("sqlite", "redis"), marks=slow),
        pytest.param(("redis", "cluster"), marks=slow),
        pytest.param(("cluster", "sqlite"), marks=slow),
    ],
    ids="-".join,
)
def test_everything_arrives_and_importing_again_changes_nothing(new_place, file, kinds):
    old, new = map(new_place, kinds)
    key = str(uuid4())
    with serving(**old) as site:
        app = site.other
        app.archived(app.win("gone", "rival", leaderboard="spring"))
        app.erase("gone")
        games = [*leave_traces(app, "secret", "spring"), app.win("gone", "rival", tag="a")]
        in_play = app.create(key, auto_deal=True)
        move = first_legal(in_play.view())
        ok(in_play.move(move, key=key))
        quick = {"json": {"queue": "q", "players": 3}, "headers": {"Idempotency-Key": key}}
        seated = ok(app.post("/v1/quick-match", **quick))
        app.wait_for_archive()
        before = shown(app, [*games, in_play])
        said = transfer("export", file, old)
    assert said == "Exported 18 games, 8 results and 1 erasure."
    assert stat.S_IMODE(file.stat().st_mode) == 0o600

    assert transfer("import", file, new) == said.replace("Exported", "Imported")
    assert transfer("import", file, new) == (
        "Imported 0 games, 0 results and 0 erasures. Already there: 18 games and 8 results."
    )
    expiries = {line["id"]: line["expires_at"] for line in lines_of(file) if "id" in line}
    assert contents(old, file) == contents(new, file)
    for line in lines_of(file):
        assert "id" not in line or -1000 < line["expires_at"] - expiries[line["id"]] < 20_000

    with serving(**new) as site:
        app = site.other
        assert shown(app, [*games, in_play]) == before
        assert app.create(key, auto_deal=True).token == in_play.token
        assert in_play.through(app).move(move, key=key).headers["Idempotent-Replayed"] == "true"
        assert ok(app.post("/v1/quick-match", **quick))["token"] == seated["token"]
        assert (
            ok(app.post("/v1/quick-match", json=quick["json"]))["game"]["id"]
            == seated["game"]["id"]
        )
        assert app.archived(app.win("rival", "new", leaderboard="spring"))["result"]["seq"] == 9
        app.erase("secret")
        games = [host.through(app) for host in games]
        assert "secret" not in every_answer(app, games, "spring").lower()


@slow
def test_timers_webhooks_and_unarchived_results_go_on_after_a_move(new_place, file, postgres):
    old, new = new_place(), new_place("redis")
    with serving(**old, archive_url=f"{postgres.url}/missing") as site:
        delivered = site.chat.create()
        eventually(lambda: site.receiver.version_of(delivered.id) == 0)
        eventually(lambda: site.chat.metric('sevens_webhook_backlog{app="chat"}') == 0)
        site.receiver.status = 500
        ended, deleted = (site.chat.win("north", "south", leaderboard="spring") for _ in range(2))
        deleted.delete()
        watched = site.chat.table("north", "south", absence_seconds=2)
        with Socket(watched.seat(0)) as north, Socket(watched.seat(1)) as south:
            north.hello(), south.hello()
            timed = site.chat.table("north", "south", turn_seconds=1)
            site.server.kill()
    transfer("export", file, old)
    transfer("import", file, new)
    with serving(**new) as site:
        receiver = site.receiver
        eventually(lambda: receiver.results_of(ended.id))
        # Nothing here reads the games, so only their tasks can move them.
        eventually(lambda: any(each.game["moves"][1:] for each in receiver.of(timed.id)))
        eventually(
            lambda: any(each.game["seats"][0]["away"] for each in receiver.of(watched.id)), 60
        )
        assert receiver.of(delivered.id) == []
        check_archive(site.chat, {ended.id: 0, deleted.id: 0})
        assert len(site.chat.each("/v1/games", "games")) == 4


def test_no_turn_runs_out_while_games_are_being_moved(new_place, file):
    old, new, clock = new_place(), new_place(), FakeClock()
    with in_process(clock, **old) as api:
        host = api.create(auto_deal=True, turn_seconds=30)
    transfer("export", file, old)
    clock.advance(600)
    import_at(clock.now, file, new)
    clock.advance(60)
    with in_process(clock, **new) as api:
        assert host.through(api).view()["moves"] == []
        clock.advance(31)
        assert len(host.through(api).view()["moves"]) == 1


@pytest.mark.parametrize("kind", ["sqlite", pytest.param("redis", marks=slow)])
def test_a_game_is_replaced_only_by_a_later_version_of_itself(new_place, tmp_path, kind):
    old, new, first, second = new_place(), new_place(kind), tmp_path / "1", tmp_path / "2"
    with serving(**old) as source, serving(**new) as target:
        continued, ahead, parted = (source.other.table("north", "south") for _ in range(3))
        transfer("export", first, old)
        transfer("import", first, new)
        ok(parted.change_seat(0, name="There"))
        ok(parted.change_seat(1, name="There"))
        ok(parted.through(target.other).change_seat(0, name="Here"))
        ok(ahead.through(target.other).change_seat(0, name="Here"))
        ok(continued.resign(seat=1, key="a key"))
        source.other.archived(continued)
        transfer("export", second, old)

        assert transfer("import", second, new).splitlines() == [
            f"Warning: Game {parted.id} went another way here, and is left as it is.",
            "Imported 1 game, 1 result and 0 erasures. Already there: 2 games and 0 results.",
        ]
        assert "Imported 0 games" in transfer("import", first, new)
        moved = continued.through(target.other)
        assert (moved.view(), moved.events()) == (continued.view(), continued.events())
        assert moved.resign(seat=1, key="a key").headers["Idempotent-Replayed"] == "true"
        assert target.other.each("/v1/games", "games", finished=True)[0]["id"] == continued.id
        for host in (ahead, parted):
            assert host.through(target.other).view()["seats"][0]["name"] == "Here"
        check_archive(target.other, {continued.id: 0})


@pytest.mark.parametrize("kind", ["sqlite", pytest.param("redis", marks=slow)])
def test_an_erasure_on_either_side_holds(new_place, tmp_path, kind):
    old, before, after = new_place(), tmp_path / "before", tmp_path / "after"
    with serving(**old) as source:
        games = leave_traces(source.other, "secret", "spring")
        source.other.wait_for_archive()
        transfer("export", before, old)
        source.other.erase("secret")
        standings = source.other.leaderboard("spring")
        games[0].delete()  # So only the erasure itself can change the target's copy.
        newcomer = source.other.create(seats=[{"user_id": "secret", "name": "New"}, {}])
        transfer("export", after, old)

    for erases_first in (True, False):
        with serving(**(new := new_place(kind))) as target:
            app = target.other
            if erases_first:
                app.erase("secret")
            transfer("import", before, new)
            if not erases_first:
                transfer("import", after, new)
                assert newcomer.through(app).view()["seats"][0]["name"] == "New"
                newcomer.through(app).delete()
                transfer("import", before, new)
            assert app.leaderboard("spring") == standings
            moved = [host.through(app) for host in games]
            assert "secret" not in every_answer(app, moved, "spring").lower()


def test_an_archive_with_other_results_is_refused_before_any_game_is_added(new_place, file):
    old, stranger, sibling = new_place(), new_place(), new_place()

    def finish_a_game(place):
        with serving(**place) as site:
            site.other.archived(site.other.create(**BOTS))
            site.other.wait_for_archive()

    finish_a_game(old)
    shutil.copytree(old["data_dir"], sibling["data_dir"])
    for place in (old, stranger, sibling):
        finish_a_game(place)
    transfer("export", file, old)
    for place in (stranger, sibling):
        before = contents(place, file.with_name("own"))
        assert "other results for the app other" in transfer("import", file, place, exit_code=1)
        assert contents(place, file.with_name("own")) == before


@pytest.fixture(scope="module")
def backup(tmp_path_factory):
    """The place and the export of two finished games."""
    folder = tmp_path_factory.mktemp("backup")
    with serving(data_dir=folder) as site:
        for _ in range(2):
            site.other.archived(site.other.win("north", "south", leaderboard="spring"))
        site.other.wait_for_archive()
    transfer("export", folder / "export", {"data_dir": folder})
    return {"data_dir": folder}, folder / "export"


def changed(number, **fields):
    def change(text):
        lines = text.splitlines(keepends=True)
        lines[number - 1] = json.dumps(json.loads(lines[number - 1]) | fields).encode() + b"\n"
        return b"".join(lines)

    return change


def only(*numbers):
    return lambda text: b"".join(text.splitlines(keepends=True)[each - 1] for each in numbers)


FAULTS = {
    "The file is empty.": lambda text: b"",
    "The file is cut short in line 1.": lambda text: text[:40],
    "The file is cut short in line 5. Before that, it imported 1 game, 2": lambda text: text[:-99],
    "The file is cut short after line 4.": only(1, 2, 3, 4),
    "Line 5 ends an export of 5 lines, but follows 4.": only(1, 2, 3, 4, 6),
    "Line 2 should have result 1 of its app.": only(1, 3, 4, 5, 6),
    "Line 7 follows the end of the export.": lambda text: text * 2,
    "Line 4 is damaged: its game fails a checksum.": changed(4, log=["AAAA", "AAAA", "AAAA"]),
    "Line 5 is damaged: its game fails a checksum.": changed(5, log=[]),
    "Line 4 has a game that is stored in format 99": changed(4, state="Yw=="),
    "Line 4 is damaged: Expected `str` matching": changed(4, id="a}:log"),
    "Line 2 is damaged: Invalid value 'party'": changed(2, type="party"),
    "Line 2 is damaged: its players": lambda text: text.replace(b'"north"', b'"east"'),
    "The file is in format 2, and this release reads up to 1.": changed(1, format=2, more=1),
    "The file is compressed.": gzip.compress,
    "The file is in UTF-16": lambda text: text.decode().encode("utf-16"),
    "The file is not one that `sevens export` wrote": lambda text: b'{"format": 2}\n',
}


@pytest.mark.parametrize("said", FAULTS)
def test_a_fault_in_the_file_is_named_and_the_whole_file_mends_it(backup, new_place, file, said):
    (old, whole), new = backup, new_place()
    file.write_bytes(FAULTS[said](whole.read_bytes()))
    assert transfer("import", file, new, exit_code=1).startswith(f"Error: {said}")
    transfer("import", whole, new)
    assert contents(new, file.with_name("own")) == contents(old, file.with_name("own"))


def test_a_file_that_an_editor_has_saved_reads_the_same(backup, new_place, file):
    file.write_bytes(b"\xef\xbb\xbf" + backup[1].read_bytes().replace(b"\n", b"\r\n\r\n").strip())
    assert transfer("import", file, new_place()) == "Imported 2 games, 2 results and 0 erasures."


def test_games_that_have_expired_are_left_out_and_their_results_are_not(backup, new_place):
    tally = import_at(int(1000 * (time.time() + 8 * 86_400)), backup[1], new_place())
    assert (tally.games, tally.games_expired, tally.results) == (0, 2, 2)


def test_a_damaged_game_is_left_out_of_an_export_and_mended_by_an_import(backup, new_place, file):
    transfer("import", backup[1], place := new_place())
    game_id = lines_of(backup[1])[3]["id"]
    with closing(sqlite3.connect(place["data_dir"] / "games.sqlite3")) as db, db:
        db.execute("UPDATE games SET state = x'02ff' WHERE id = ?", (game_id,))
    assert transfer("export", file, place).splitlines() == [
        f"Warning: Game {game_id} is damaged, and is left out.",
        "Exported 1 game, 2 results and 0 erasures.",
    ]
    assert "Imported 1 game," in transfer("import", backup[1], place)
    assert contents(place, file) == contents(backup[0], file)


def test_results_are_left_out_only_on_request(backup, own_redis, file):
    place = {"redis_url": own_redis.url}
    assert "Set SEVENS_ARCHIVE_URL" in transfer("import", backup[1], place, exit_code=1)
    said = transfer("import", backup[1], place | {"archive_url": "none"})
    assert said.endswith("are left out.\nImported 2 games, 0 results and 0 erasures.")
    own_redis.client.config_set("appendonly", "no")  # The service would refuse it.
    assert "is not set, so no results are exported" in transfer("export", file, place)


def test_an_export_that_fails_replaces_nothing(backup, new_place, file):
    place, whole = backup
    shutil.copy(whole, file)
    assert "There is no store in" in transfer("export", file, new_place(), exit_code=1)
    broken = place | {"archive_url": f"sqlite:///{file.parent}"}
    assert "Cannot use SQLite, in" in transfer("export", file, broken, exit_code=1)
    assert ([*file.parent.iterdir()], file.read_bytes()) == ([file], whole.read_bytes())
    assert "No such file" in transfer("export", file.parent / "no/where", place, exit_code=1)
    store = place["data_dir"] / "games.sqlite3"
    assert "is not an export" in transfer("export", store, place, exit_code=1)


@slow
def test_one_can_be_piped_into_the_other(backup, new_place, file):
    (old, _), new = backup, new_place()
    export, import_ = (
        [*SEVENS, command, "-", "--data-dir", place["data_dir"]]
        for command, place in (("export", old), ("import", new))
    )
    with subprocess.Popen(export, stdout=subprocess.PIPE, env=clean_environment()) as exporting:
        subprocess.run(import_, stdin=exporting.stdout, env=clean_environment(), check=True)
    assert exporting.returncode == 0
    with file.open("wb") as redirected:
        subprocess.run(export, stdout=redirected, env=clean_environment(), check=True)
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    assert contents(new, file) == contents(old, file)


@slow
def test_games_with_no_app_and_more_than_one_read_takes_all_arrive(new_place, file):
    old, middle, new = new_place(), new_place("redis"), new_place()
    with Server(**old) as server, Api(server.url) as api:
        for _ in range(2):
            ok(api.post("/v1/bulk/games", json={"games": [{"auto_deal": True}] * 320}))
    for source, target in ((old, middle), (middle, new)):
        transfer("export", file, source)
        assert "Imported 640 games" in transfer("import", file, target)
    assert contents(new, file) == contents(old, file)
    assert not (new["data_dir"] / "archive.sqlite3").exists()
