"""Each schema of the archive, and each format of export, opens whole. No sample is made again."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from sevens_service.clock import system_clock
from tests.archive.recount import check_archive
from tests.archive.sites import serving
from tests.formats.test_stored_formats import assert_holds
from tests.harness.api import Caller, ok
from tests.harness.postgres import Postgres
from tests.harness.processes import eventually
from tests.harness.transfer import import_at

HERE = Path(__file__).parent
KEY = "a key of the sample"


@pytest.fixture(params=["sqlite", pytest.param("postgresql", marks=pytest.mark.slow)])
def archive_url(request, sample, tmp_path):
    script = (sample / f"{request.param}.sql").read_text(encoding="utf-8")
    if request.param == "sqlite":
        with closing(sqlite3.connect(tmp_path / "archive")) as db:
            db.executescript(script)
        yield f"sqlite:///{tmp_path}/archive"
        return
    import psycopg  # The quick tier does not have it.

    with Postgres() as postgres:
        with psycopg.connect(url := postgres.new_database()) as db:
            db.execute(script)
        yield url


def expected_of(sample):
    return json.loads((sample / "expected.json").read_text())


@pytest.mark.parametrize("sample", sorted(HERE.glob("archive-*")), ids=lambda each: each.name)
def test_an_archive_is_read_added_to_and_erased_from(sample, archive_url):
    with serving(archive_url=archive_url) as site:
        app = site.chat
        for path, answer in expected_of(sample).items():
            assert_holds(ok(app.get(path)), answer)
        assert app.archived(app.win("north", "south", leaderboard="spring"))["result"]["seq"] == 3
        assert [each["games"] for each in app.leaderboard("spring")] == [3, 3]
        app.erase("south")
        assert "Süd" not in str([app.results(), app.leaderboard("spring")])


@pytest.mark.parametrize("sample", sorted(HERE.glob("export-*")), ids=lambda each: each.name)
def test_an_export_is_imported_whole(sample, tmp_path):
    expected, file = expected_of(sample), sample / "export.jsonl"
    exported_at = json.loads(file.read_bytes().partition(b"\n")[0])["exported_at"]
    tally = import_at(min(exported_at, system_clock()), file, {"data_dir": tmp_path})
    assert (tally.games, tally.results, tally.erasures) == (6, 2, 1)
    with serving(data_dir=tmp_path) as site:
        for path, answer in expected["answers"].items():
            assert_holds(ok(site.chat.get(path)), answer)
        eventually(lambda: site.receiver.of(expected["unsent"]))
        eventually(site.other.results)
        check_archive(site.other, {expected["unarchived"]: 0})
        retry = {"json": {"players": 2}, "headers": {"Idempotency-Key": KEY}}
        assert ok(site.other.post("/v1/quick-match", **retry))["token"] == expected["seat_token"]

        live = Caller(site.chat, expected["live"]["id"], expected["live"]["token"])
        again = live.change_seat(2, user_id="heir", name="Heir", key=KEY)
        assert again.headers["Idempotent-Replayed"] == "true"
        live.play_hand()
        players = site.chat.archived(live)["result"]["players"]
        assert [each["user_id"] for each in players] == ["north", None, "east", "heir"]
