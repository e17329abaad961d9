"""Which archive a service opens, and how it starts."""

import sqlite3
import stat
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from multiprocessing import get_context

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from sevens_service.history.archive.database import VERSION_TABLE, Database
from sevens_service.history.archive.tables import REVISION, metadata
from tests.archive.sites import BOTS, serving
from tests.harness.api import code
from tests.harness.processes import clean_environment, refusal_to_start

APPS = "[chat]\nkeys = ['chat-key']"


def test_beside_sqlite_it_is_a_second_file_that_only_its_owner_reads(tmp_path):
    folder = tmp_path / "100% é? #1"
    with serving(data_dir=folder) as site:
        host = site.chat.create(**BOTS)
        archived = site.chat.archived(host)
        site.server.restart()
        assert site.chat.archived(host) == archived
    assert stat.S_IMODE((folder / "archive.sqlite3").stat().st_mode) == 0o600


@pytest.mark.parametrize("archive_url", ["", "none"])
def test_with_none_the_routes_name_the_setting_and_games_expire(own_redis, archive_url):
    with serving(redis_url=own_redis.url, archive_url=archive_url, game_ttl=99) as site:
        host = site.chat.create(**BOTS)
        assert own_redis.client.ttl(f"sevens:{{{host.id}}}") <= 99
        for path in ("results", f"results/{host.id}", "stats?user_id=a", "leaderboard?name=a"):
            answer = site.chat.get(f"/v1/{path}")
            assert (code(answer), "SEVENS_ARCHIVE_URL" in answer.text) == ("no_archive", True)
        assert ("No results are kept" in site.server.output()) == (not archive_url)


def test_the_url_can_come_from_a_file(tmp_path):
    (secret := tmp_path / "url").write_text(f"sqlite:///{tmp_path}/kept/results.db\r\n")
    with serving(archive_url_file=secret):
        assert (tmp_path / "kept/results.db").exists()


@pytest.mark.parametrize(
    ("url", "said"),
    [
        ("mysql://a:hunter2@127.0.0.1/a", "must be postgresql://"),
        ("sqlite:///:memory:", "a file's path"),
        ("sqlite:///{folder}", "Cannot keep results in SQLite"),
        ("postgresql://a:hunter2@127.0.0.1:x/a", "port is a number"),
    ],
)
def test_a_bad_url_stops_the_start_in_one_line(tmp_path, url, said):
    assert said in refusal_to_start(tmp_path, apps=APPS, archive_url=url.format(folder=tmp_path))


def test_an_archive_of_a_newer_release_is_left_alone(tmp_path):
    revision_of(f"sqlite:///{tmp_path}/archive.sqlite3")
    with closing(sqlite3.connect(tmp_path / "archive.sqlite3")) as db, db:
        db.execute(f"UPDATE {VERSION_TABLE} SET version_num = '99'")
    assert "newer release" in refusal_to_start(tmp_path, apps=APPS)


@pytest.mark.slow
def test_a_database_that_cannot_hold_every_name_is_refused(postgres, tmp_path):
    url = postgres.new_database("LATIN1")
    assert "the encoding UTF8" in refusal_to_start(tmp_path, apps=APPS, archive_url=url)


def revision_of(url):
    with closing(Database(url)) as database, database.transaction() as db:
        context = MigrationContext.configure(db, opts={"version_table": VERSION_TABLE})
        assert compare_metadata(context, metadata) == []
        return context.get_current_revision()


def test_instances_that_migrate_together_all_get_the_declared_tables(archive_url):
    with ProcessPoolExecutor(4, get_context("fork")) as instances:
        assert [*instances.map(revision_of, [archive_url] * 4)] == [REVISION] * 4


def test_a_service_with_no_apps_imports_nothing_of_the_archive(tmp_path):
    program = (
        "import sys, sevens_service.runtime.server, sevens_service.app as app; app.create_app();"
        "print({'sqlalchemy', 'alembic', 'openskill', 'psycopg'} & sys.modules.keys())"
    )
    environment = clean_environment(data_dir=tmp_path)
    assert subprocess.check_output([sys.executable, "-c", program], env=environment) == b"set()\n"
    assert not (tmp_path / "archive.sqlite3").exists()
