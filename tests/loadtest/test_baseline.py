"""`--baseline`: whether a run is worse than an earlier one, by more than tolerance and noise."""

import json

import click
import pytest

from sevens_cli.loadtest.baseline import add_comparison, intervals, read_baseline
from sevens_cli.loadtest.options import Options
from tests.loadtest.proxy import proxy, slowly
from tests.loadtest.runs import SAMPLE, report, run

WORKLOAD = Options(tables=10)
CALM, NOISY = [1.01, 0.99, 1, 1.01, 0.99], [1.1, 0.85, 1, 1.15, 0.9]


def made_up(moves=1000, ms=20, shape=CALM, **fields):
    """The sample, with a run whose seconds vary round these figures by this shape."""
    seconds = [
        {"moves": moves * each, "corrected_p50_ms": ms / 2 * each, "corrected_p99_ms": ms * each}
        for each in [1, *shape]
    ]
    figures = {"steady_moves_per_second": moves, "corrected_p50_ms": ms / 2, "corrected_p99_ms": ms}
    return json.loads(SAMPLE.read_bytes()) | figures | {"timeline": seconds} | fields


def worse(old, new, tolerance=10, options=WORKLOAD):
    new["intervals"] = intervals(new)
    add_comparison(new, read_baseline(json.dumps(old).encode(), options), tolerance)
    assert new["passed"] == (not new["failures"])
    return [failure.partition(":")[0] for failure in new["failures"]]


RATE, LATENCY = ["Steady moves per second"], ["Corrected p50 ms", "Corrected p99 ms"]


@pytest.mark.parametrize(
    ("old", "new", "tolerance", "expected"),
    [
        (made_up(), made_up(), 0, []),
        (made_up(), made_up(moves=2000, ms=10), 0, []),
        (made_up(), made_up(moves=920, ms=21.5), 10, []),
        (made_up(), made_up(moves=850), 10, RATE),
        (made_up(), made_up(moves=850), 20, []),
        (made_up(), made_up(ms=24), 10, LATENCY),
        (made_up(1093, shape=NOISY), made_up(796, shape=NOISY), 10, []),
        (made_up(1093, shape=NOISY), made_up(546, shape=NOISY), 10, RATE),
        # A run that stalls is not excused by the noise that this makes.
        (made_up(), made_up(500, 2000, shape=[2, 2, 0, 0, 1]), 10, RATE + LATENCY),
        (made_up(ms=1), made_up(ms=1.8), 10, []),
        (made_up(), made_up(steady_moves_per_second=0), 10, RATE),
    ],
)
def test_a_run_fails_only_past_the_tolerance_and_the_noise(old, new, tolerance, expected):
    assert worse(old, new, tolerance) == expected


def test_a_search_is_compared_by_its_capacity_to_within_a_step():
    rates = (100.0, 200.0, 300.0, 400.0, 500.0, 600.0, 700.0, 800.0, 900.0)

    def search(capacity):
        found = made_up(capacity=capacity, steps=[{"rate": 100.0}])
        found["options"] |= {"rate": rates}
        return found

    options = Options(tables=10, rate=rates)
    assert worse(search(800), search(700), 0, options) == []
    assert worse(search(800), search(500), 10, options) == ["Capacity"]
    assert worse(search(200), search(100), 10, options) == ["Capacity"]
    assert worse(search(800), search(None), 10, options) == ["Capacity"]
    with pytest.raises(click.UsageError, match="without a rate or a capacity"):
        worse(search(None), search(800), 10, options)
    with pytest.raises(click.UsageError, match="--max-p99-ms was not given, and is 250"):
        worse(search(800), search(800), 10, Options(tables=10, rate=rates, max_p99_ms=250.0))


def test_an_interval_is_as_wide_as_the_run_was_uneven():
    calm, noisy = (
        intervals(made_up(shape=each))["steady_moves_per_second"] for each in (CALM, NOISY)
    )
    assert (
        noisy["low"] < 800 < 970 < calm["low"] < 1000 < calm["high"] < 1030 < 1200 < noisy["high"]
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_report_of_the_last_release_is_read_however_a_shell_saved_it(encoding):
    saved = json.dumps(json.loads(SAMPLE.read_bytes()), indent=2).replace("\n", "\r\n")
    baseline = read_baseline(saved.encode(encoding), WORKLOAD)

    assert (baseline["date"], baseline["versions"]) == (None, None)
    assert len(baseline["intervals"]) == 3
    assert all(
        each["low"] < each["value"] < each["high"] for each in baseline["intervals"].values()
    )


def test_a_baseline_of_another_workload_is_wrong_usage_and_says_what_differs():
    done = run("http://127.0.0.1:1", f"--baseline={SAMPLE} --scenario=seats --rate=50 --bot=expert")

    assert done.returncode == 2
    assert done.stderr.splitlines()[-1] == (
        "Error: The baseline is of another workload: --tables was 10, and is 2;"
        " --rate was not given, and is 50; --scenario was host, and is seats;"
        " --bot was random, and is expert."
    )


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"1 of 10 s: 0 games\n" + SAMPLE.read_bytes(), "not a whole report"),
        (SAMPLE.read_bytes()[:900], "not a whole report"),
        (b"[]", "not a whole report"),
        (b"[" * 100_000, "not a whole report"),
        (json.dumps(made_up(corrected_p99_ms="fast")).encode(), "not a whole report"),
        (json.dumps(made_up(steady_moves_per_second=None)).encode(), "ended without a rate"),
    ],
    ids=range(7),
)
def test_a_baseline_that_cannot_be_used_says_why(content, cause):
    with pytest.raises(click.UsageError, match=cause):
        read_baseline(content, WORKLOAD)


def test_a_slower_service_fails_beside_yesterdays_report(service, tmp_path):
    options, file = "--rate=20 --tables=20 --seconds=1", tmp_path / "old.json"
    old = report(service.url, options)
    # Whatever this machine's speed was, the run is now well past the widest noise.
    delay = 0.02 + 8 * old["corrected_p50_ms"] / 1000
    file.write_text(json.dumps(old))

    with proxy(service, slowly(lambda _: delay)) as relay:
        done = run(relay.url, f"{options} --baseline={file} --tolerance=5")

    assert all(old["versions"][name] for name in ("sevens", "python"))
    assert done.returncode == 1
    [row] = [line for line in done.stdout.splitlines() if line.startswith("Corrected p50")]
    assert f" {old['corrected_p50_ms']:,.1f} " in row
    assert row.endswith("yes")
    assert f"The baseline passed. Its date is {old['date']}." in done.stdout
