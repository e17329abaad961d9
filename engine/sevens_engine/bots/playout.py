"""Plays a hand out with a built-in bot in every seat, for search."""

from random import Random

from sevens_engine.bots import STRATEGIES, Bot, built_in_name
from sevens_engine.bots.observation import Observation
from sevens_engine.bots.simple import best_by_heuristic, pick
from sevens_engine.cards import PASS, Move
from sevens_engine.checks import check_rng
from sevens_engine.hand import Hand
from sevens_engine.match import Match
from sevens_engine.rules import may_pass, playable


def play_out(match: Match, bot: str | Bot, rng: Random) -> int:
    """The work of `Match.playout`."""
    name = built_in_name(bot)
    check_rng(rng)
    hand = match.hand or match.hand_in_play()
    if hand.winner is None and name in ("random", "heuristic"):
        if not hand.layout:
            match.apply(hand.opening_card)
        match.apply(_play_to_last_card(hand, name == "random", rng))
    while (winner := hand.winner) is None:
        match.apply(STRATEGIES[name](Observation.of_match(match), rng.getrandbits(32)))
    return winner


def _play_to_last_card(hand: Hand, at_random: bool, rng: Random) -> Move:
    """Make every move of an opened hand but the last, which is returned for the match to score.

    The moves are legal by construction, so this skips the checks that `Hand.move` makes.
    """
    held, passes_left, layout, seat = (
        hand.held.copy(),
        hand.passes_left.copy(),
        hand.layout,
        hand.turn,
    )
    players, history, bits = len(held), bytearray(hand.history), rng.getrandbits
    fitting = playable(layout)
    while True:
        cards = held[seat]
        move = legal = cards & fitting
        if at_random and legal and passes_left[seat]:
            move = pick(legal, may_pass(legal, layout, passes_left[seat]), bits(32))
            passes_left[seat] -= move == PASS
        elif legal & (legal - 1):  # There are two cards or more.
            roll = bits(32)
            move = pick(legal, False, roll) if at_random else best_by_heuristic(legal, cards, roll)
        if move == cards:
            break
        if move:
            held[seat] = cards ^ move
            layout |= move
            fitting = playable(layout)
        history.append(move.bit_length())
        seat = (seat + 1) % players
    hand.held, hand.passes_left, hand.layout, hand.turn = held, passes_left, layout, seat
    hand.history = bytes(history)
    return move
