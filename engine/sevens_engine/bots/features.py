"""The input features of `expert`'s network: its own cards, and what the others' moves reveal.

The features are sparse and binary: each is the index of a row of the network's weights. A feature
describes one of the eight arms (half a suit), or the whole position. Seats are counted clockwise
from the one on turn, which is 0. After changing a feature, retrain with `scripts/train_expert.py`.
"""

from collections.abc import Sequence

from sevens_engine.bots.bitsets import beyond, count, zeros
from sevens_engine.cards import PACK, Card, CardSet, from_byte

ARMS = 8
"""Arm `2 * suit` runs down, and the next runs up."""
GLOBAL = ARMS

# Kinds of move, from one that suggests a wide choice to one that shows none. A card is delayed if
# it was playable for a whole round. FREES_n unblocks n cards, all of them other seats'.
NO_MOVE, FREES_OWN, PROMPT, END, DELAYED, FREES_1, FREES_2, FREES_MORE, PASSED = range(9)
MOVE_KINDS = 9
RECENT = 3

# The first row of each group of features.
PLAYER_COUNT = 0
SHAPE = PLAYER_COUNT + 5
OTHER_ARM = SHAPE + 256
PLAYED = OTHER_ARM + 64
WAITING = PLAYED + 6 * 2 * RECENT * 7
DECLINED = WAITING + 5 * 8
ARM_MISTAKES = DECLINED + 5 * MOVE_KINDS
OWN_COUNT = ARM_MISTAKES + 4 * 4
LEAD = OWN_COUNT + 5 * 14
CARDS_LEFT = LEAD + 15 * 9
RECENT_MOVES = CARDS_LEFT + 5 * 8
MISTAKES = RECENT_MOVES + 5 * RECENT * MOVE_KINDS
FEATURES = MISTAKES + 4 * 4


def features(held: CardSet, history: Sequence[int], counts: Sequence[int]) -> list[tuple[int, int]]:
    """The active features, as (arm or `GLOBAL`, row). `counts` is each seat's card count."""
    players, now = len(counts), len(history)
    turn_of, played, kinds = zeros(64), zeros(players), zeros(now)
    for bit in range(64):
        turn_of[bit] = -1
    unseen = PACK ^ held
    for turn in range(now):
        if history[turn]:
            turn_of[history[turn] - 1] = turn
            played[(turn - now) % players] |= from_byte(history[turn])
            unseen ^= from_byte(history[turn])

    for turn in range(now):
        kinds[turn] = PASSED
        if history[turn]:
            delayed = turn - playable_since(history[turn] - 1, turn_of) > players
            kinds[turn] = move_kind(
                from_byte(history[turn]), delayed, played[(turn - now) % players], unseen
            )

    # How unreliable the opponents' moves are as evidence: mistakes so far, by stage of the hand.
    noise = min(count_mistakes(history, turn_of, kinds, players), 3) * 4 + min(now // 10, 3)
    inputs = [
        (GLOBAL, OWN_COUNT + (players - 2) * 14 + min(counts[0], 13)),
        (GLOBAL, MISTAKES + noise),
    ]
    add_global_features(inputs, kinds, counts)
    for arm in range(ARMS):
        add_arm_features(inputs, arm, held, turn_of, kinds, players, noise)
    return inputs


def playable_since(bit: int, turn_of: Sequence[int]) -> int:
    """The turn that made the card at this bit playable. For a 7, that is the opening."""
    rank = bit % 16
    return 0 if rank == 6 else turn_of[bit - 1 if rank > 6 else bit + 1]


def move_kind(card: Card, delayed: bool, played: CardSet, unseen: CardSet) -> int:
    """Classify a past move, given all the cards that its seat has `played` by now."""
    outer = beyond(card)
    if not outer:
        return END
    if outer & played:
        return FREES_OWN
    if outer & unseen:
        return DELAYED if delayed else PROMPT
    return min(FREES_1 + count(outer) - 1, FREES_MORE)


def count_mistakes(
    history: Sequence[int], turn_of: Sequence[int], kinds: Sequence[int], players: int
) -> int:
    """How often an opponent freed only others' cards while it had a better one to play.

    The moves of an opponent who makes many such mistakes reveal little about its hand.
    """
    total, now = 0, len(history)
    for turn in range(now):
        if history[turn] and kinds[turn] != DELAYED and (now - turn) % players:
            since = playable_since(history[turn] - 1, turn_of)
            for earlier in range(turn - players, since, -players):
                total += kinds[earlier] > max(kinds[turn], DELAYED)
    return total


def add_global_features(
    inputs: list[tuple[int, int]], kinds: Sequence[int], counts: Sequence[int]
) -> None:
    """For each other seat: how far ahead it is, and the kinds of its last few moves."""
    players = len(counts)
    for seat in range(1, players):
        place = (players - 1) * (players - 2) // 2 + seat - 1
        lead = max(-4, min(4, counts[0] - counts[seat]))
        inputs.append((GLOBAL, LEAD + place * 9 + lead + 4))
        inputs.append((GLOBAL, CARDS_LEFT + (seat - 1) * 8 + min(counts[seat], 8) - 1))
        for back in range(RECENT):
            turn = len(kinds) + seat - (back + 1) * players
            kind = kinds[turn] if turn >= 0 else NO_MOVE
            inputs.append((GLOBAL, RECENT_MOVES + ((seat - 1) * RECENT + back) * MOVE_KINDS + kind))


def add_arm_features(
    inputs: list[tuple[int, int]],
    arm: int,
    held: CardSet,
    turn_of: Sequence[int],
    kinds: Sequence[int],
    players: int,
    noise: int,
) -> None:
    """What is left of the arm, who built it, and who may be holding back its next card."""
    seven, step, now = arm // 2 * 16 + 6, arm % 2 * 2 - 1, len(kinds)
    down = 0
    while down < 7 and turn_of[seven + step * down] >= 0:
        down += 1
    if down == 7:
        return
    head = seven + step * down
    inputs.append((arm, PLAYER_COUNT + players - 2))
    inputs.append((arm, ARM_MISTAKES + noise))
    inputs.append((arm, SHAPE + (1 << 7 - down) + pattern(held, head, step, 7 - down)))
    if not down:
        inputs.append((arm, OTHER_ARM + pattern(held, seven - step, -step, 6)))

    for back in range(min(down, RECENT)):
        bit = head - step * (back + 1)
        seat = (turn_of[bit] - now) % players
        delayed = turn_of[bit] - playable_since(bit, turn_of) > players
        inputs.append((arm, PLAYED + ((seat * 2 + delayed) * RECENT + back) * 7 + down))

    if not held >> head & 1:
        since = playable_since(head, turn_of)
        inputs.append((arm, WAITING + min((now - since) // players, 4) * 8 + down))
        for seat in range(1, players):
            worst = NO_MOVE
            for turn in range(now + seat - players, since, -players):
                worst = max(worst, kinds[turn])
            inputs.append((arm, DECLINED + (seat - 1) * MOVE_KINDS + worst))


def pattern(held: CardSet, first: int, step: int, length: int) -> int:
    """Which cards of a run are held, a bit each."""
    bits = 0
    for place in range(length):
        bits |= (held >> first + step * place & 1) << place
    return bits
