"""The HTML report, and the shipped locustfile under Locust's web view with two workers."""

import json
import shutil
import signal
from contextlib import suppress

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright

from tests.harness.processes import eventually, free_port
from tests.loadtest.runs import SAMPLE, Counters, finish, locust, report


@pytest.fixture(scope="module")
def page():
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.set_default_timeout(60_000)
        yield page


def figure(page, name):
    row = page.get_by_role("row").filter(has=page.get_by_role("cell", name=name, exact=True))
    return row.get_by_role("cell").last


def test_the_html_report_has_the_games_and_the_charts_and_text_stays_text(service, page, tmp_path):
    bot = "<img>.py:choose"
    (tmp_path / "<img>.py").write_text("from sevens_engine.bots import random as choose\n")

    old = json.loads(SAMPLE.read_bytes()) | {"date": "<img>", "steady_moves_per_second": 1e6}
    old["options"] |= {"scenario": "server-bots", "bots": [bot], "tables": 2}
    (tmp_path / "old.json").write_text(json.dumps(old))
    options = f"--scenario=server-bots --bot={bot} --seconds=1 --baseline=old.json --html=out.html"

    found = report(service.url, options, exit_code=1, cwd=tmp_path)

    page.goto((tmp_path / "out.html").as_uri())
    expect(page.get_by_role("img")).to_have_count(2)
    expect(page.get_by_role("row").filter(has_text="1,000,000.0")).to_contain_text("yes")
    expect(figure(page, "Moves")).to_have_text(f"{found['moves']:,}")
    expect(page.get_by_role("cell", name=bot)).to_be_visible()
    expect(page.get_by_role("cell", name="/v1/games/{game_id}/play").first).to_be_visible()


def test_a_master_with_two_workers_counts_exactly_in_its_web_view(service, page, tmp_path):
    port, web_port = free_port(), free_port()
    web = f"http://127.0.0.1:{web_port}"
    as_master = f"--master --master-bind-port {port} --web-port {web_port} --host {service.url}"
    as_worker = f"--worker --master-port {port}"

    def workers():
        with suppress(httpx.TransportError):
            return httpx.get(f"{web}/stats/requests", trust_env=False).json()["workers"]
        return []

    counters = Counters(service)
    with (
        locust(f"{as_master} --users 4 --spawn-rate 4 --bot heuristic", tmp_path) as master,
        locust(as_worker, tmp_path) as one,
        locust(as_worker, tmp_path) as two,
    ):
        eventually(lambda: len(workers()) == 2, seconds=60)
        code_to_run = httpx.post(f"{web}/swarm", data={"bots": "random"}, trust_env=False)
        page.goto(web)
        page.get_by_role("button", name="Start").click()
        eventually(lambda: [worker["user_count"] for worker in workers()] == [2, 2])
        counters.wait_for_play()
        expect(page.get_by_role("cell", name="/v1/games/{game_id}/play")).to_be_visible()
        page.get_by_role("tab", name="Games").click()
        with page.expect_response("**/stop"):
            page.get_by_role("button", name="Stop").click()
        games, moves = counters.games_and_moves()
        expect(figure(page, "Moves")).to_have_text(f"{moves:,.0f}", timeout=30_000)
        expect(figure(page, "Games")).to_have_text(f"{games:,.0f}")
        master.send_signal(signal.SIGTERM)
        ends = [finish(process) for process in (master, one, two)]

    assert games >= 4
    assert code_to_run.status_code == 403
    assert [end.returncode for end in ends] == [0, 0, 0]
    assert f"Starting web interface at {web}" in ends[0].stderr
    assert f"heuristic {4 * games:,.0f} {games:,.0f} 25.0%" in " ".join(ends[0].stderr.split())
