"""`sevens replay` with several records, a position, or CSV."""

import csv
import io
import json
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

from sevens_cli import main
from sevens_engine import bots
from tests.cli.test_replay import played
from tests.clients.installs import code_blocks
from tests.referee import Referee

MATCH = played(hands_to_play=2, leftover_points="pips", voluntary_passes=1) | {"id": "k3Jd"}
SINGLE = played()
FIRST, SECOND = (len(hand["moves"]) for hand in MATCH["hands"])


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("game.json").write_text(json.dumps(MATCH, indent=2))
    Path("games.jsonl").write_text(lines(SINGLE | {"faults": []}, MATCH))


def lines(*records):
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def replay(arguments, given=None):
    command = ["replay", *shlex.split(arguments)]
    return CliRunner().invoke(main, command, given, catch_exceptions=False)


def table(arguments, given=None):
    result = replay(f"{arguments} --csv", given)
    return list(csv.DictReader(io.StringIO(result.stdout_bytes.decode())))


def refereed(record):
    """The referee before each move of a record, and that move."""
    referee = Referee(4, record["seed"], **record["rules"])
    for hand in record["hands"]:
        referee.deal()
        for move in hand["moves"]:
            yield referee, move
            referee.move(move)


def test_each_record_of_several_is_shown_under_its_place():
    result = replay("game.json games.jsonl")
    match, single = replay("game.json").stdout, replay("-", json.dumps(SINGLE)).stdout
    assert result.exit_code == 0
    assert (
        result.stdout == f"game.json:\n{match}\ngames.jsonl:1:\n{single}\ngames.jsonl:2:\n{match}"
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32-be"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", " \n\n"])
def test_lines_read_alike_however_they_were_saved(encoding, end):
    text = lines(SINGLE, MATCH)
    saved = text.replace("\n", end).rstrip().encode(encoding)
    assert replay("- --json", saved).stdout == replay("- --json", text).stdout != ""


def test_files_joined_with_their_byte_order_marks_are_read():
    assert replay("-q -", lines(SINGLE).encode("utf-8-sig") * 2).stdout.count("wins.") == 2


@pytest.mark.parametrize("after", ['"seats": [', '"rules":', '"hands": ['])
def test_one_record_on_two_lines_is_not_taken_for_two(after):
    text = json.dumps(SINGLE).replace(after, after + "\n")
    assert replay("-", text).stdout == replay("-", json.dumps(SINGLE)).stdout != ""


def test_one_record_under_a_stray_line_is_one_error():
    result = replay("-", "// A game\n" + json.dumps(SINGLE, indent=2))
    assert (
        result.stderr == "Error: <stdin>: It is not JSON. At line 1, column 1: Expecting value.\n"
    )


@pytest.mark.parametrize("place", range(3))
def test_a_bad_line_is_named_and_the_rest_are_shown(place):
    saved = [lines(SINGLE)] * 3
    saved[place] = saved[place][:300] + "\n"
    result = replay("-q - game.json", "".join(saved))
    assert (result.exit_code, result.stdout.count("wins.")) == (1, 3)
    assert result.stderr.startswith(
        f"Error: <stdin>:{place + 1}: It is cut off at line {place + 1}"
    )


def test_the_limit_is_for_a_record_and_not_for_a_file():
    padded = lines(SINGLE | {"note": "x" * (3 << 20)})
    assert replay("-q -", padded * 2).exit_code == 0
    assert "Line 3 is over 4 MiB" in replay("-q -", padded * 2 + "x" * (5 << 20)).stderr


@pytest.mark.parametrize("indent", [None, 0, 2])
@pytest.mark.parametrize(
    "join",
    [
        lambda dump: dump(SINGLE) + dump(MATCH),
        lambda dump: f"{dump(SINGLE)}\r\n\ufeff{dump(MATCH)}",
        lambda dump: dump([SINGLE, MATCH]),
        lambda dump: f"{dump([SINGLE])}\n{dump([MATCH])}",
        lambda dump: f"[\n{dump(SINGLE)},\n{dump(MATCH)}\n]",
        lambda dump: dump({"results": [{"record": r, "error": None} for r in (SINGLE, MATCH)]}),
    ],
)
def test_records_read_alike_however_they_were_joined(join, indent):
    result = replay("- --json", join(lambda value: json.dumps(value, indent=indent)))
    assert (result.exit_code, result.stdout) == (0, replay("games.jsonl --json").stdout)


def test_lines_may_have_several_records_or_an_indented_one_among_them():
    text = json.dumps(SINGLE) + lines(SINGLE) + json.dumps(MATCH, indent=2) + "\n" + lines(SINGLE)
    headings = [line for line in replay("-q -", text).stdout.splitlines() if "<stdin>" in line]
    assert headings[:3] == ["<stdin>:1#1:", "<stdin>:1#2:", "<stdin>:2:"]
    assert len(headings) == 4


def test_a_bad_record_in_a_list_is_named_by_its_place_and_a_list_may_be_long():
    padded = SINGLE | {"note": "x" * (3 << 20)}
    result = replay("-q -", json.dumps([padded, {"format": 9}, padded]) + '{"format"')
    assert (result.exit_code, result.stdout.count("wins.")) == (1, 2)
    assert [line.split(": ")[1] for line in result.stderr.splitlines()] == [
        "<stdin>#2",
        "<stdin>#4",
    ]


def test_the_answer_of_a_bulk_request_is_read(api):
    ids = [api.create(seats=[{"bot": "random"}] * 2, auto_deal=True).id for _ in range(2)]
    answer = api.post("/v1/bulk/records", json={"game_ids": [ids[0], "A" * 22, ids[1]]})
    result = replay("-q -", answer.content)
    assert (result.exit_code, result.stdout.count("wins.")) == (1, 2)
    assert result.stderr.startswith("Error: <stdin>#2: It is a server's error")


@pytest.mark.parametrize("winner", [None, SINGLE["winner"]], ids=["null", "the seat"])
def test_a_game_that_a_stand_in_won_is_credited_to_nobody(winner):
    seat, moves = SINGLE["winner"], SINGLE["hands"][0]["moves"]
    fault = {"seat": seat, "hand": 1, "move": len(moves) - 8, "cause": "It raised KeyError."}
    seats = [{"name": "Ben" if each == seat else None} for each in range(4)]
    record = json.dumps(SINGLE | {"winner": winner, "faults": [fault], "seats": seats})

    shown = replay("-", record).stdout
    assert f"Ben forfeited at move {len(moves) - 8} of hand 1. It raised KeyError." in shown
    assert "Stand-in goes out" in shown
    assert "nobody is credited" in shown
    assert "wins" not in shown + replay("- --hand 1", record).stdout
    assert json.loads(replay("- --json", record).stdout)["winner"] is None
    movers = [(row["name"], row["bot"]) for row in table("-", record) if row["seat"] == str(seat)]
    assert movers[-4:] == [("Ben", ""), *[("Stand-in", "random")] * 3]


def test_only_a_forfeit_excuses_a_missing_winner():
    fault = {"seat": SINGLE["winner"] ^ 1, "hand": 1, "move": 1}
    assert (
        "as the winner" in replay("-", lines(SINGLE | {"winner": None, "faults": [fault]})).stderr
    )
    assert "A fault has no `seat`" in replay("-", lines(SINGLE | {"faults": [{}]})).stderr


def test_a_seats_view_after_any_move_is_the_referees_and_a_bot_can_move_from_it():
    for made, (referee, _) in enumerate(refereed(MATCH)):
        if made % 11 == 0 or made == FIRST:
            at = f"--at {made}" if made != FIRST else "--hand 2 --at 0"
            view = json.loads(replay(f"game.json {at} --seat {referee.turn} --json").stdout)
            referee.check(view, sees=[referee.turn])
            assert (view["id"], view["you"], view["seed"]) == ("k3Jd", referee.turn, None)
            assert bots.expert(view) in referee.legal_moves()


def test_a_position_is_the_hosts_and_the_last_unless_told_otherwise():
    def view(options):
        return json.loads(replay(f"game.json --json {options}").stdout)

    assert view("") == view(f"--at {FIRST + SECOND}") == view(f"--hand 2 --at {SECOND}")
    assert (view("")["winner"], view("")["seed"]) == (MATCH["winner"], "42")
    assert view("--hand 1") == view(f"--at {FIRST}")
    assert view("--hand 1")["status"] == "hand_over"
    assert [seat["cards"] for seat in view("--at 0")["seats"]] == MATCH["hands"][0]["cards"]
    unseeded = json.loads(replay("- --json", json.dumps(MATCH | {"seed": None})).stdout)
    assert (unseeded["seed"], unseeded["seed_sha256"]) == (None, None)


def test_a_position_as_text_shows_the_cards_of_those_asked_for():
    assert replay("game.json --at 1").stdout.count("♣") == 13
    shown = replay("game.json --at 1 --seat 0").stdout
    assert shown.startswith("Hand 1, after move 1: 7♦ by Seat 2.\n")
    assert shown.endswith("Seat 3 is to move.\n")
    assert sum(map(shown.count, "♣♦♥♠")) == 13 + 2


@pytest.mark.parametrize(
    ("options", "exit_code", "message"),
    [
        ("--at 999", 1, f"It has {FIRST + SECOND} moves, not 999."),
        ("--hand 2 --at 99", 1, f"Hand 2 has {SECOND} moves, not 99."),
        ("--hand 3", 1, "It has 2 finished hands."),
        ("--seat 4", 1, "It has seats 0 to 3"),
        ("--csv --at 0", 2, "--csv cannot go with --at."),
        ("--bot random", 2, "--bot needs --seat."),
        ("--bot random --seat 0 --at 3", 2, "--bot cannot go with --at."),
        ("--bot nobody --seat 0", 2, "nobody did not load."),
        ("--quiet --json", 2, "--quiet cannot go with --json."),
    ],
)
def test_what_cannot_be_shown_is_explained(options, exit_code, message):
    result = replay(f"game.json {options}")
    assert (result.exit_code, result.stdout) == (exit_code, "")
    assert message in result.stderr


def test_the_table_has_a_row_for_each_move_as_the_referee_saw_it():
    expected = [
        {
            "game": game,
            "hand": str(referee.hand_number),
            "seat": str(referee.turn),
            "move": move,
            "choice": str(int(len(referee.legal_moves()) > 1)),
            "move_number": str(len(referee.moves) + 1),
            "name": "" if referee.turn else "Zoë",
            "bot": "heuristic" if referee.turn else "",
            "file": "games.jsonl",
        }
        for game, record in (("games.jsonl:1", SINGLE), ("k3Jd", MATCH))
        for referee, move in refereed(record)
    ]
    assert table("games.jsonl") == expected


@pytest.mark.parametrize(
    ("text", "cell"),
    [
        *((text, f"'{text}") for text in ("=1+1", " @A1", "-k3Jd", "+x", "'x", "007", "1e5")),
        *((text, f"'{text}") for text in ("1/2", "Mar 1", "1-Mar", "TRUE", "NA", "None")),
        *((text, text) for text in ('A, "B"', "May", "R2", "七", "Nan Li", "7up")),
        ("\t=1\r\n\ud800", r"\t=1\r\n\ud800"),
    ],
    ids=ascii,
)
def test_names_and_ids_stay_text(text, cell):
    [row, *_] = table("-", json.dumps(SINGLE | {"id": text, "seats": [{"name": text}] * 4}))
    assert (row["game"], row["name"]) == (cell, cell)


def test_the_commands_in_the_docs_run():
    script = "".join(code_blocks("docs/command-line.md", "sh")).splitlines()
    commands = [line for line in script if line.startswith("sevens replay ")]
    assert len(commands) == 4
    for command in commands:
        assert (
            replay(command.removeprefix("sevens replay ").split("#")[0].split(">")[0]).exit_code
            == 0
        )
