"""What hosting platforms set, and what their tools expect."""

import json
import os
import re
import sys
from contextlib import closing

import pytest

from sevens_service.concurrency import wait_for
from sevens_service.cores import usable_cores
from sevens_service.settings import Settings, StartupError
from sevens_service.storage.sqlite.database import Database
from tests.clients.installs import run
from tests.harness.processes import ROOT, Server, eventually, refusal_to_start

SERVICE_LINK = "tcp://10.0.0.11:8000"


def test_the_port_of_a_kubernetes_service_is_not_a_setting(monkeypatch):
    monkeypatch.setenv("SEVENS_PORT", SERVICE_LINK)
    assert Settings.load({}).port == 8000
    assert Settings.load({"port": "9000"}).port == 9000
    with pytest.raises(StartupError, match="--port"):
        Settings.load({"port": SERVICE_LINK})


@pytest.mark.parametrize("is_linked", [False, True])
def test_the_images_health_check_finds_the_port_as_the_server_does(server, is_linked):
    dockerfile = (ROOT / "Dockerfile").read_text()
    *_, check = json.loads(re.search(r"HEALTHCHECK.*\n *CMD (.*)", dockerfile)[1])
    check = check.replace(str(Settings().port), str(server.port) if is_linked else "None")
    run(sys.executable, "-c", check, SEVENS_PORT=SERVICE_LINK if is_linked else str(server.port))


def test_a_platforms_port_gets_a_warning_that_names_our_setting(monkeypatch):
    monkeypatch.setenv("PORT", "1")
    with Server() as server:
        eventually(lambda: re.search("Warning: PORT is set.*SEVENS_PORT", server.output()))


def test_a_platforms_redis_stops_the_start_until_a_store_is_chosen(monkeypatch, tmp_path):
    monkeypatch.setenv("REDIS_URL", url := "redis://:hunter2@127.0.0.1:1")
    # The image sets SEVENS_DATA_DIR, as this does, so only the flag is a choice.
    assert re.search("REDIS_URL is set.*SEVENS_REDIS_URL.*--data-dir", refusal_to_start(tmp_path))
    assert Settings.load({"data_dir": str(tmp_path)}).redis_url is None
    assert Settings.load({"redis_url": url}).redis_url == url

    with pytest.raises(StartupError, match="SEVENS_DATA_DIR"):  # As under a WSGI server.
        Settings.load({})
    monkeypatch.setenv("SEVENS_DATA_DIR", str(tmp_path))
    assert Settings.load({}).data_dir == tmp_path


@pytest.mark.parametrize(
    ("groups", "files", "cores"),
    [
        ("0::/", {"cpu.max": "150000 100000"}, 2),
        ("0::/", {"cpu.max": "10000 100000"}, 1),
        ("0::/", {"cpu.max": "max 100000"}, 64),
        ("0::/", {"cpu.max": "9000000 100000"}, 64),
        ("0::/pod/app", {"pod/app/cpu.max": "max 100000", "pod/cpu.max": "300000 100000"}, 3),
        ("1:cpu,cpuacct:/id", {"cpu/cpu.cfs_quota_us": "4000", "cpu/cpu.cfs_period_us": "1000"}, 4),
        ("1:cpu:/\n0::/", {"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "1000"}, 64),
        (None, {}, 64),
    ],
)
def test_a_cpu_quota_limits_the_cores(tmp_path, monkeypatch, groups, files, cores):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64), raising=False)
    texts = {f"sys/fs/cgroup/{name}": text for name, text in files.items()}
    for name, text in (texts | {"proc/self/cgroup": groups} if groups else {}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{text}\n")
    assert usable_cores(tmp_path) == cores


def test_sqlite_asks_macos_for_a_full_flush(tmp_path):
    with closing(Database(tmp_path / "games.sqlite3")) as database:
        assert wait_for(database.select("PRAGMA fullfsync")) == 1


@pytest.mark.parametrize(
    ("text", "sources"),
    [
        ("", "'none'"),
        ("none", "'none'"),
        ("'self' *", "'self' *"),
        (
            "https://A.example/, https://*.b.example:8443",
            "https://a.example https://*.b.example:8443",
        ),
    ],
)
def test_frame_ancestors_are_written_as_origins_or_as_a_policy(monkeypatch, text, sources):
    monkeypatch.setenv("SEVENS_FRAME_ANCESTORS", text)
    assert " ".join(Settings.load({}).frame_ancestors) == sources


@pytest.mark.parametrize("text", [",", "a.example", "https://a.example;script-src", "none *"])
def test_frame_ancestors_cannot_add_to_the_policy(monkeypatch, text):
    monkeypatch.setenv("SEVENS_FRAME_ANCESTORS", text)
    with pytest.raises(StartupError, match="SEVENS_FRAME_ANCESTORS must be"):
        Settings.load({})


def test_redoclys_recommended_rules_find_no_error_in_the_spec(tmp_path):
    offline = {"REDOCLY_TELEMETRY": "off", "REDOCLY_SUPPRESS_UPDATE_NOTICE": "true"}
    lint = "npx", "--yes", "@redocly/cli@2.83.0", "lint", "--format", "json"
    report = run(*lint, ROOT / "openapi/openapi.json", cwd=tmp_path, **offline)
    assert json.loads(report)["totals"]["errors"] == 0
