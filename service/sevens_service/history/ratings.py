"""Ratings, by openskill's Plackett-Luce model."""

from collections.abc import Mapping

from openskill.models import PlackettLuce

from sevens_service.history.entries import Skill
from sevens_service.history.results import Player

NEWCOMER = Skill(25, 25 / 3)
MODEL = PlackettLuce(*NEWCOMER, beta=8, tau=0.01, gamma=lambda *_: 1.0)
"""`beta` is how much luck a game has. `benchmarks/season.py` compares values of it.

By default, openskill keeps a deviation wide: it narrows it slowly (`gamma`), and widens it before
each game (`tau`). Ratings then follow recent luck, and close players never settle in order.
"""
DEVIATIONS = 3
"""A rating is so many standard deviations below the estimate of skill."""


def rate(
    players: Mapping[str, Player], skills: Mapping[str, Skill], model: PlackettLuce = MODEL
) -> dict[str, Skill]:
    """The players' skills after a game: the winner is first, leavers last, and the rest tie."""
    if len(players) < 2:
        return {key: skills[key] for key in players}
    teams = [[model.rating(*skills[key])] for key in players]
    places = [0.0 if each["won"] else 2.0 if each["left"] else 1.0 for each in players.values()]
    rated = model.rate(teams, ranks=places)
    return {key: Skill(new.mu, new.sigma) for key, [new] in zip(players, rated, strict=True)}


def score_of(skill: Skill) -> int:
    """A rating in hundredths."""
    return round(100 * (skill.mu - DEVIATIONS * skill.sigma))
