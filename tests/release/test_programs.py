"""A release's client and commands on today's server, and its manual's code on today's Sevens."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from sevens_engine import replay
from tests.clients.installs import run
from tests.harness.processes import SEVENS, clean_environment
from tests.release import stored

FOLLOWS_THE_RULES = "The record follows the rules"
RULE_FLAGS = [f"--{name.replace('_', '-')}={value}" for name, value in stored.HOUSE_RULES.items()]
PAGES = {"README.md", "clients.md", "positions.md", "rules.md", "search-and-learning.md"}
RUN_EACH = "import sys\nfor code in sys.argv[1:]: exec(code, {'__name__': '__main__'})"


def test_the_python_in_its_manual_runs_on_todays_libraries(release, server):
    pages = release.source / "README.md", *sorted(release.source.glob("docs/*.md"))
    text = "".join(page.read_text("utf-8") for page in pages if page.name in PAGES)
    programs = re.findall(r"^```python\n(.*?)^```$", text, re.M | re.S)
    programs.append((release.source / "examples/bot.py").read_text("utf-8"))
    printed = run(sys.executable, "-c", RUN_EACH, *programs, url=server.url).splitlines()
    promised = re.findall(r"# prints: (.*)", "".join(programs))
    assert promised
    assert [line for line in promised if line not in printed] == []


def test_its_python_clients_work(release, server):
    script = Path(__file__).with_name("client_script.py")
    imported = Path(run(release.python, "-I", script, server.url).strip())
    assert imported.is_relative_to(release.folder)


def test_its_example_bots_play(release, server):
    examples = release.source / "examples"
    assert run(release.python, "-I", examples / "bot.py", url=server.url).endswith("wins.\n")
    assert run("bash", examples / "play.sh", url=server.url).endswith("wins.\n")


def play(program, record, *options):
    """Play one game with `sevens play`, and return its record."""
    # The first legal line is taken, and the rest are refused and asked again.
    ranks = ["A", *map(str, range(2, 11)), "J", "Q", "K"]
    every_move = "".join(f"{rank}{suit}\n" for suit in "CDHS" for rank in ranks) + "pass\n"
    done = subprocess.run(
        [*program, "play", "--record", record, *options],
        input=every_move * 200,
        env=clean_environment(),
        capture_output=True,
        encoding="utf-8",
        timeout=120,
    )
    assert (done.returncode, done.stderr) == (0, "")
    return json.loads(record.read_text("utf-8"))


def test_its_play_command_starts_a_game(release, server, tmp_path):
    options = "--url", server.url, "--name=North", "--players=3", "--turn-seconds=600"
    record = play([release.sevens], tmp_path / "game.json", *options, *RULE_FLAGS)
    assert record["rules"].items() >= stored.HOUSE_RULES.items()
    assert replay(record).status == "finished"


def test_its_play_command_joins_a_game(release, server, api, tmp_path):
    host = api.create(seats=[{"bot": "expert"}, {"open": True}], auto_deal=True)
    record = play([release.sevens], tmp_path / "game.json", "--url", server.url, "--join", host.id)
    assert replay(record).winner == host.view()["winner"] is not None


def pytest_generate_tests(metafunc):
    if "scenario" in metafunc.fixturenames:
        more = ["host", "server-bots", "batch"] if metafunc.config.option.long else []
        metafunc.parametrize("scenario", ["seats", *more])


def test_its_load_test_passes(release, server, api, scenario):
    before = api.metric("sevens_games_finished_total")
    options = "--json", "--tables=2", "--seconds=0.3", f"--scenario={scenario}"
    report = json.loads(run(release.sevens, "loadtest", "--url", server.url, *options))
    assert api.metric("sevens_games_finished_total") - before >= report["games"] >= 2


@pytest.mark.parametrize("make", [stored.finished, stored.finished_by_bots, stored.hand_over])
def test_its_replay_reads_the_servers_records(release, api, tmp_path, make):
    sample, file = make(api), tmp_path / "game.json"
    for reader in (sample.host, sample.host.spectator()):
        file.write_text(json.dumps(reader.record()))
        assert FOLLOWS_THE_RULES in run(release.sevens, "replay", file)


@pytest.mark.parametrize("flags", [[], RULE_FLAGS], ids=["plain", "house rules"])
def test_replay_reads_local_records_in_both_directions(release, tmp_path, flags):
    file = tmp_path / "game.json"
    for writer, reader in ((SEVENS, [release.sevens]), ([release.sevens], SEVENS)):
        play(writer, file, "--name=North", *flags)
        assert FOLLOWS_THE_RULES in run(*reader, "replay", file)
