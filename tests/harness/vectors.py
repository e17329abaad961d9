"""Expected values, worked out apart from this project's code."""

import json

from tests.harness.processes import ROOT


def vectors(name):
    lines = (ROOT / "tests/vectors" / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()
    return [json.loads(line) for line in lines]


# The rules' worked opening: seat 3 has no 7, and none of 6D, 9D, 6H and 8H.
WORKED_OPENING = ["7D", "7H", "8D", "pass", "6D"]
WORKED_DEAL = [
    hand.split()
    for hand in (
        "AC 2C 3C 4C 5C 6C 7C 8C 6D 7D 6H 6S 7S",
        "9C 10C JC QC KC 9D 10D JD QD KD 7H 8H 8S",
        "AD 2D 3D 4D 5D 8D AH 2H 3H 4H 5H 9H 10H",
        "JH QH KH AS 2S 3S 4S 5S 9S 10S JS QS KS",
    )
]
