"""What the command settles before it plays."""

import subprocess
import sys

import pytest
from click.testing import CliRunner

from sevens_cli.loadtest import loadtest
from tests.harness.processes import free_port
from tests.loadtest.runs import finish, run, running

NO_SECRETS = {"SEVENS_API_KEY": None, "SEVENS_HEADERS": None}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--url localhost:8000", "must look like http://"),
        ("--url http://127.0.0.1:99999", "must look like http://"),
        ("--url http://[::1", "must look like http://"),
        ("--url http://me:hush@127.0.0.1", "cannot hold a password"),
        ("--url http://127.0.0.1/?key=hush", "cannot hold a password"),
        ("--url http://127.0.0.1/#", "fragment"),
        ("--url http://a..invalid", "label empty"),
        ("--api-key hushé", "printable ASCII"),
        ("--tables 0", "--tables"),
        ("--seconds 0", "--seconds"),
        ("--seconds inf", "not a number"),
        ("--max-p99-ms nan", "not a number"),
        ("--players 7", "--players"),
        ("--batch-size 501", "--batch-size"),
        ("--players 2 --bot random --bot random --bot random", "3 bots for 2 seats"),
        ("--rate 0", "--rate"),
        ("--rate nan", "--rate"),
        ("--rate fast", "--rate"),
        ("--rate 10:20", "FROM:TO:STEP"),
        ("--rate 20:10:5", "FROM:TO:STEP"),
        ("--rate 1:100000:1", "1,000 steps"),
        ("--rate 10 --think-ms 5", "both set the pace"),
        ("--warmup -1", "--warmup"),
        ("--header hush", "must look like 'Name: value'"),
        ("--header X-Key:hushé", "printable ASCII"),
        ("--header authorization:hush", "sets itself"),
        ("--header Upgrade:hush", "sets itself"),
        ("--tolerance 5", "needs --baseline"),
        ("--tolerance -1", "--tolerance"),
        ("--baseline no-such.json", "No such file"),
        ("--html no/such/folder/report.html", "there is no folder"),
    ],
)
def test_wrong_usage_names_its_cause_and_no_secret(options, cause):
    result = CliRunner().invoke(loadtest, options.split(), env=NO_SECRETS)

    assert result.exit_code == 2
    assert cause in result.stderr
    assert "hush" not in result.output


def test_an_unknown_bot_is_wrong_usage():
    done = run(f"http://127.0.0.1:{free_port()}", "--bot=genius")

    assert done.returncode == 2
    assert "'genius' is not a bot" in done.stderr


def test_help_imports_nothing_that_only_a_run_needs():
    program = (
        "import sys; from sevens_cli import main;"
        "main(['loadtest', '--help'], standalone_mode=False);"
        "print({'locust', 'gevent', 'aiohttp'} & sys.modules.keys())"
    )

    output = subprocess.check_output([sys.executable, "-c", program], text=True)

    assert "--scenario" in output
    assert output.endswith("set()\n")


def test_without_the_extra_it_says_how_to_install_it():
    program = "import sys; sys.modules['websockets'] = None; from sevens_cli import main; main()"

    with running([sys.executable, "-c", program, "loadtest"]) as process:
        done = finish(process)

    assert done.returncode == 1
    [line] = done.stderr.splitlines()
    assert 'pip install ".[load]"' in line
