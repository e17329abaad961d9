"""Whole games between built-in bots, in integers and lists alone, so that Numba can compile them.

`games` plays the same games through `Match`, for the bots that need a view.
"""

from collections.abc import Sequence

from sevens_engine.arena import rng
from sevens_engine.bots.bitsets import count, zeros
from sevens_engine.bots.expert_strategy import Network
from sevens_engine.bots.simple import best_by_heuristic, pick
from sevens_engine.cards import Card, CardSet, to_byte
from sevens_engine.rules import MAX_PLAYERS, MAX_VOLUNTARY_PASSES, legal_cards, may_pass

RULES = {"hands_to_win", "leftover_points", "opening_card", "voluntary_passes"}
"""The house rules that the kernel supports. Leftover points change no move and no winner."""
BOTS = ("random", "heuristic", "expert")
RANDOM, HEURISTIC, EXPERT = range(3)
# Each round has a card or a voluntary pass in it.
MAX_TURNS = MAX_PLAYERS * (52 + MAX_PLAYERS * MAX_VOLUNTARY_PASSES)


def play_games(
    key: int,
    bots: Sequence[int],
    network: Network | None,
    opening_card: Card,
    voluntary_passes: int,
    hands_to_win: int,
    start: int,
    stop: int,
) -> tuple[int, list[int]]:
    """Play the games from `start` up to `stop`, and return the turns and each bot's wins.

    `network` is None if no bot is `expert`, which spares compiling it.
    """
    players = len(bots)
    turns, wins, order, hands_won = 0, zeros(players), zeros(players), zeros(players)
    held, seated, passes_left = zeros(players), zeros(players), zeros(players)
    history, scratch = zeros(MAX_TURNS), zeros(52)

    for game in range(start, stop):
        rotation = game % players
        if game == start or not rotation:
            rng.seat_bots(key, game // players, order)
        for seat in range(players):
            seated[seat] = bots[order[seat - rotation]]
            hands_won[seat] = 0
        winner = hand_number = 0
        while hands_won[winner] < hands_to_win:
            hand_number += 1
            rng.deal_cards(key, game, hand_number, held, scratch)
            for seat in range(players):
                passes_left[seat] = voluntary_passes
            state = rng.stream(key, rng.ROLLS, game, hand_number)
            winner, length = play_hand(
                held, seated, passes_left, history, network, opening_card, state
            )
            turns += length
            hands_won[winner] += 1
        wins[order[winner - rotation]] += 1
    return turns, wins


def play_hand(
    held: list[CardSet],
    seated: list[int],
    passes_left: list[int],
    history: list[int],
    network: Network | None,
    opening_card: Card,
    state: int,
) -> tuple[int, int]:
    """Play until a seat goes out. Returns that seat, and the number of turns."""
    players = len(held)
    seat = layout = turn = 0
    for other in range(players):
        seat += other * (held[other] & opening_card != 0)
    while True:
        cards = held[seat]
        legal = legal_cards(cards, layout, opening_card)
        # A forced pass needs no place in the draw: with no cards, `pick` passes anyway.
        by_choice = passes_left[seat] > 0 and may_pass(legal, layout, passes_left[seat])
        state = rng.step(state) if count(legal) + by_choice > 1 else state
        if seated[seat] == RANDOM:
            move = pick(legal, by_choice, rng.roll(state))
            if by_choice and legal and not move:
                passes_left[seat] -= 1
        elif network is not None and seated[seat] == EXPERT and count(legal) > 1:
            counts = zeros(players)
            for after in range(players):
                counts[after] = count(held[(seat + after) % players])
            move = network(legal, cards, history[:turn], counts)
        else:
            move = best_by_heuristic(legal, cards, rng.roll(state))
        if network is not None:
            history[turn] = to_byte(move)
        turn += 1
        if cards == move:
            return seat, turn
        held[seat] = cards ^ move
        layout |= move
        seat = seat + 1 if seat + 1 < players else 0
