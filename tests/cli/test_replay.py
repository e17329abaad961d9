"""`sevens replay`"""

import json
import re

import pytest
from click.testing import CliRunner

from sevens_cli import main
from sevens_engine import HouseRules, Match, Occupant, bots, record_of
from tests.clients.installs import code_blocks
from tests.harness.processes import ROOT


def played(hands=None, **rules):
    match = Match.new(4, seed=42, rules=HouseRules(**rules))
    while match.status != "finished":
        match.deal(hands)
        while match.status == "playing":
            match.apply(bots.choose("heuristic", match))
    return record_of(match, occupants=[Occupant("Zoë"), *[Occupant(bot="heuristic")] * 3])


@pytest.fixture
def record():
    return played(hands_to_win=2, leftover_points="pips")


@pytest.fixture
def replay(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def replay(saved, *options):
        if not isinstance(saved, bytes):
            saved = json.dumps(saved).encode()
        (tmp_path / "game.json").write_bytes(saved)
        return CliRunner().invoke(main, ["replay", *options, "game.json"], catch_exceptions=False)

    return replay


def refusal(result):
    assert (result.exit_code, result.stdout) == (1, "")
    [line] = result.stderr.splitlines()
    return line.removeprefix("Error: game.json: ")


def test_a_record_is_shown_move_by_move(replay, record):
    result = replay(record)
    rounds = re.findall(
        r"^ +\d+  (.*)$", result.stdout.translate(str.maketrans("♣♦♥♠", "CDHS")), re.M
    )
    moves = [move for hand in record["hands"] for move in hand["moves"]]
    assert " ".join(rounds).split() == moves
    assert "  Move  Seat 2  Seat 3  Zoë " in result.stdout
    assert result.stdout.splitlines()[-3:] == [
        f"{record['seats'][record['winner']]['name'] or 'Seat ' + str(record['winner'])} wins.",
        f"The record follows the rules: {len(record['hands'])} hands, {len(moves)} moves.",
        'Every deal follows from the seed "42".',
    ]


def test_a_servers_record_is_read_from_standard_input(api):
    game = api.create(seats=[{"bot": "random"}] * 3, auto_deal=True)
    result = CliRunner().invoke(
        main, ["replay", "-q", "-"], game.spectator().get("/record").content
    )
    assert result.stdout.startswith(f"Seat {game.view()['winner']} wins.\n")
    assert "Every deal follows from the seed" in result.stdout


def test_a_game_that_ended_by_resignation_is_shown_to_its_last_move(replay):
    saved = (ROOT / "tests/formats/record-3.json").read_bytes()
    record = json.loads(saved)
    moves = [move for hand in record["hands"] for move in hand["moves"]]
    shown = replay(saved).stdout
    assert "A resignation ends it, leaving:\n  North (resigned) " in shown
    assert shown.splitlines()[-3:-1] == [
        "South wins by resignation.",
        f"The record follows the rules: 2 hands, {len(moves)} moves.",
    ]
    assert [row.split(",")[3] for row in replay(saved, "--csv").stdout.splitlines()[1:]] == moves

    end = json.loads(replay(saved, "--json").stdout)
    assert (end["winner"], end["ended_by"], end["seats"][0]["resigned"]) == (1, "resignation", True)
    rebuilt = Match.from_view(end, [seat["cards"] for seat in end["seats"]])
    assert (rebuilt.winner, rebuilt.ended_by) == (1, "resignation")
    earlier = json.loads(replay(saved, "--json", "--at", str(len(moves) - 1)).stdout)
    assert (earlier["status"], earlier["seats"][0]["resigned"]) == ("playing", False)


def test_a_win_after_a_resignation_is_the_bots(replay, record):
    record["seats"][record["winner"]] |= {"name": "North", "resigned": True}
    for options in ("--quiet",), ("--seat", "0"):
        assert f"The bot in seat {record['winner']} wins." in replay(record, *options).stdout


def test_the_verdict_says_what_was_not_checked(replay, record):
    assert "no seed, so the shuffle was not checked" in replay(record | {"seed": None}).stdout
    stacked = played(hands=record["hands"][1]["cards"])
    assert "not checked against the seed: hand 1." in replay(stacked).stdout
    unplayed = record | {"hands": [], "winner": None, "ended_by": None}
    assert "unfinished.\nThe record has no finished hand" in replay(unplayed).stdout


def test_a_tampered_move_is_named(replay, record):
    record["hands"][1]["moves"][4] = "7D"
    assert refusal(replay(record)).startswith("Hand 2, move 5, by seat ")


def test_a_deal_that_the_seed_does_not_give_is_named(replay, record):
    assert refusal(replay(record | {"seed": "43"})).startswith("Hand 1, the deal: ")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_a_record_reads_alike_however_it_was_saved(replay, record, encoding):
    text = json.dumps(record, indent=2, ensure_ascii=False).replace("\n", "\r\n") + "\r\n"
    assert replay(text.encode(encoding)).stdout == replay(record).stdout != ""


def test_whole_numbers_may_have_a_point(replay, record):
    with_points = json.loads(json.dumps(record), parse_int=float)
    assert replay(with_points).stdout == replay(record).stdout != ""


@pytest.mark.parametrize(("encoding", "indent"), [("utf-8", None), ("utf-8", 2), ("utf-16", 2)])
def test_a_file_that_is_cut_off_anywhere_says_so(replay, encoding, indent):
    saved = json.dumps(played(), indent=indent, ensure_ascii=False).encode(encoding)
    for length in range(4, len(saved), len(saved) // 100 | 1):
        assert "cut off" in refusal(replay(saved[:length]))


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        (b"", "It is empty."),
        (b" " * (4 << 20) + b"{}", "over 4 MiB"),
        (b"<html>", "not JSON. At line 1, column 1"),
        (b'{"format": 1,}', "not JSON. At line 1"),
        (b"7 8 9", "not JSON. At line 1, column 1"),
        (b'{"results": [{"record": null, "error": {"detail": "No game."}}]}', "server's error"),
        ('{"name": "Zoë"}'.encode("cp1252"), "not text in UTF-8"),
        (b"[" * 100_000, "nested too deeply"),
        (b'{"format": ' + b"9" * 9000 + b"}", "a number of 9000 digits"),
        (b'{"winner": 1, "winner": 2}', "`winner` twice"),
        (b"[]", "one JSON object"),
        (b'{"format": 4}', "format 4"),
        (b'{"code": "game_not_found", "detail": "No game."}', "server's error, not a record: No"),
        (b'{"layout": {}}', "a view of a game"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_is_no_record_gets_its_cause(replay, saved, cause):
    assert cause in refusal(replay(saved))


def test_a_missing_file_is_wrong_usage(tmp_path):
    result = CliRunner().invoke(main, ["replay", str(tmp_path / "absent.json")])
    assert result.exit_code == 2
    assert "No such file" in result.stderr


def test_control_characters_never_reach_the_terminal(replay, record):
    record["seats"][0]["name"] = "\x1b[2J\x9b\u202e\ud800\n"
    record["seats"][1] = "not a seat"
    shown = replay(record).stdout + refusal(replay({"detail": "\x1b]0;title\x07"}))
    assert r"\x1b[2J\x9b\u202e\ud800\n" in shown
    assert shown.replace("\n", "").isprintable()


def test_the_docs_show_what_it_prints(replay):
    record = played()
    assert replay(record, "--quiet").stdout.endswith('Every deal follows from the seed "42".\n')
    record["hands"][0]["moves"][0] = "KS"
    assert [replay(record).stderr] == code_blocks("docs/command-line.md", "text")
