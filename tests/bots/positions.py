"""Positions for the bots' tests, and a search too simple to be wrong."""

from random import Random

from sevens_engine import HouseRules, Match
from tests.referee import fits


def turns(players, seed, **rules):
    """One match at each turn of a hand of random play."""
    match = Match.new(players, seed=seed, rules=HouseRules(**rules))
    match.deal()
    chance = Random(seed)
    while match.turn is not None:
        yield match
        match.move(chance.choice(match.legal_moves()))


def can_force_a_win(mine, theirs, table):
    """For the seat on turn, by trying every line: no memory, no pruning, none of the engine."""
    if not theirs:
        return False
    cards = [card for card in mine if fits(card, table)]
    if not cards:
        return not can_force_a_win(theirs, mine, table)
    return any(not can_force_a_win(theirs, mine - {card}, table | {card}) for card in cards)
