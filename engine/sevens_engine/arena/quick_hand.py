"""Plays a hand in plain Python in half the time that `Match` takes, under the kernel's rules.

Every move is already known to be legal, so the position stays in local variables, and the match is
brought up to date only when something is about to read it.
"""

from functools import lru_cache

from sevens_engine.arena import rng
from sevens_engine.arena.errors import BotFault
from sevens_engine.arena.kernel import MAX_TURNS
from sevens_engine.arena.seated_game import RANDOM, SeatedGame
from sevens_engine.arena.turn_views import TurnViews
from sevens_engine.bots import STRATEGIES
from sevens_engine.bots.bitsets import before
from sevens_engine.bots.observation import Observation
from sevens_engine.bots.simple import pick, score
from sevens_engine.cards import CLUBS, CardSet, Move, move_names, names
from sevens_engine.rules import may_pass, playable

_HEURISTIC = STRATEGIES["heuristic"]
_JUMPS = rng.jumps(MAX_TURNS)
_legal_names = lru_cache(maxsize=4096)(names)
_NAMES = move_names(bytes(range(64)))
_BYTES = {name: byte for byte, name in enumerate(_NAMES)}
_scores: list[int | None] = [None] * (CLUBS + 1 << 4)
"""`heuristic`'s scores, by the suit's cards in hand and the card's rank. Nothing else counts."""


def play_hand(game: SeatedGame, state: int) -> None:
    """Play the hand that is dealt, with rolls from this state of the generator."""
    match, strategies = game.match, game.strategies
    hand = match.hand_in_play()
    held, passes_left, seat = hand.held, hand.passes_left, hand.turn
    following = [*range(1, match.players), 0]
    layout, fitting = 0, hand.opening_card
    moves: list[str] = []
    views = {
        seat: TurnViews(match, seat, game.context)
        for seat, strategy in enumerate(strategies)
        if not strategy
    }

    def update_match(layout: CardSet, seat: int) -> None:
        hand.history += bytes(map(_BYTES.__getitem__, moves[len(hand.history) :]))
        hand.layout, hand.turn = layout, seat

    while True:
        move = legal = held[seat] & fitting
        by_choice = passes_left[seat] > 0 and may_pass(legal, layout, passes_left[seat])
        if not (strategy := strategies[seat]):
            cards = _legal_names(legal).copy()
            try:
                move = game.ask(
                    seat, views[seat].next(layout, moves, cards, by_choice or not legal)
                )
            except BotFault as fault:
                update_match(layout, seat)
                strategy = game.forfeit(fault)
        if strategy and legal and (by_choice or legal & legal - 1):
            factor, offset = _JUMPS[len(moves)]  # Each turn is a step, used or not.
            roll = rng.roll(state * factor + offset & rng.MASK)
            # The simple bots need no observation, which would cost more than their choice.
            if strategy is _HEURISTIC:
                move = _heuristic(legal, held[seat], roll)
            elif strategy is RANDOM:
                move = pick(legal, by_choice, roll)
            else:
                update_match(layout, seat)
                move = strategy(Observation.of_match(match), roll)
        if move == held[seat]:
            update_match(layout, seat)
            match.apply(move)  # The last card, which the match scores.
            return
        if move:
            held[seat] ^= move
            layout |= move
            fitting = playable(layout)
        elif legal:
            passes_left[seat] -= 1
        moves.append(_NAMES[move.bit_length()])
        seat = following[seat]


def _heuristic(legal: CardSet, held: CardSet, roll: int) -> Move:
    """`best_by_heuristic`, with its scores remembered."""
    best, best_score = 0, -1000
    while legal:
        place = legal.bit_length() - 1
        card, rank = 1 << place, place & 15
        legal ^= card
        suit = held >> place - rank & CLUBS
        if (card_score := _scores[suit << 4 | rank]) is None:
            card_score = _scores[suit << 4 | rank] = score(1 << rank, suit, before(suit))
        if card_score > best_score:
            best, best_score = card, card_score
        elif card_score == best_score:
            best |= card
    return pick(best, False, roll) if best & best - 1 else best
