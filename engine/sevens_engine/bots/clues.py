"""What `expert` notices about a position: its own cards, and what the others' moves gave away.

A clue is a number, which picks a row of the network's weights. It is about one of the eight arms
or about the whole table. Seats are counted clockwise from the one on turn, which is 0.
Changing a clue means training again, with `scripts/train_expert.py`.
"""

from collections.abc import Sequence

from sevens_engine.bots.sets import beyond, count, zeros
from sevens_engine.cards import PACK, Card, CardSet, from_byte

ARMS = 8
"""Arm `2 * suit` runs down, and the next runs up."""
TABLE = ARMS

# What a move says of its maker, from a wide choice to none. A card that lay playable for a round
# is stale. A gift frees only other seats' cards, and the longer the arm the more it hurts.
NO_MOVE, FOR_ITSELF, FRESH, END, STALE, GIFT_OF_1, GIFT_OF_2, GIFT_OF_MORE, PASSED = range(9)
SIGNS = 9
RECENT = 3

# The first row of each kind of clue.
SIZE = 0
SHAPE = SIZE + 5
OTHER_ARM = SHAPE + 256
PLAYED = OTHER_ARM + 64
WAITING = PLAYED + 6 * 2 * RECENT * 7
DECLINED = WAITING + 5 * 8
ARM_SLIPS = DECLINED + 5 * SIGNS
OWN = ARM_SLIPS + 4 * 4
LEAD = OWN + 5 * 14
LEFT = LEAD + 15 * 9
LATELY = LEFT + 5 * 8
SLIPS = LATELY + 5 * RECENT * SIGNS
CLUES = SLIPS + 4 * 4


def clues(held: CardSet, history: Sequence[int], counts: Sequence[int]) -> list[tuple[int, int]]:
    """Each clue, after the arm that it is about or `TABLE`. `counts` is each seat's card count."""
    players, now = len(counts), len(history)
    turn_of, played, signs = zeros(64), zeros(players), zeros(now)
    for bit in range(64):
        turn_of[bit] = -1
    unseen = PACK ^ held
    for turn in range(now):
        if history[turn]:
            turn_of[history[turn] - 1] = turn
            played[(turn - now) % players] |= from_byte(history[turn])
            unseen ^= from_byte(history[turn])

    for turn in range(now):
        signs[turn] = PASSED
        if history[turn]:
            stale = turn - playable_since(history[turn] - 1, turn_of) > players
            signs[turn] = sign(
                from_byte(history[turn]), stale, played[(turn - now) % players], unseen
            )

    care = min(slips(history, turn_of, signs, players), 3) * 4 + min(now // 10, 3)
    found = [(TABLE, OWN + (players - 2) * 14 + min(counts[0], 13)), (TABLE, SLIPS + care)]
    add_table_clues(found, signs, counts)
    for arm in range(ARMS):
        add_arm_clues(found, arm, held, turn_of, signs, players, care)
    return found


def playable_since(bit: int, turn_of: Sequence[int]) -> int:
    """The turn that made the card at this bit playable. For a 7, that is the opening."""
    rank = bit % 16
    return 0 if rank == 6 else turn_of[bit - 1 if rank > 6 else bit + 1]


def sign(card: Card, stale: bool, played: CardSet, unseen: CardSet) -> int:
    """What playing this card said of the seat that has played `played`, with hindsight."""
    way = beyond(card)
    if not way:
        return END
    if way & played:
        return FOR_ITSELF
    if way & unseen:
        return STALE if stale else FRESH
    return min(GIFT_OF_1 + count(way) - 1, GIFT_OF_MORE)


def slips(
    history: Sequence[int], turn_of: Sequence[int], signs: Sequence[int], players: int
) -> int:
    """How often another seat made a gift with a better card to play. Careless moves say little."""
    total, now = 0, len(history)
    for turn in range(now):
        if history[turn] and signs[turn] != STALE and (now - turn) % players:
            since = playable_since(history[turn] - 1, turn_of)
            for earlier in range(turn - players, since, -players):
                total += signs[earlier] > max(signs[turn], STALE)
    return total


def add_table_clues(
    found: list[tuple[int, int]], signs: Sequence[int], counts: Sequence[int]
) -> None:
    """For each other seat: how far ahead it is, and what its last few moves said."""
    players = len(counts)
    for seat in range(1, players):
        place = (players - 1) * (players - 2) // 2 + seat - 1
        lead = max(-4, min(4, counts[0] - counts[seat]))
        found.append((TABLE, LEAD + place * 9 + lead + 4))
        found.append((TABLE, LEFT + (seat - 1) * 8 + min(counts[seat], 8) - 1))
        for back in range(RECENT):
            turn = len(signs) + seat - (back + 1) * players
            said = signs[turn] if turn >= 0 else NO_MOVE
            found.append((TABLE, LATELY + ((seat - 1) * RECENT + back) * SIGNS + said))


def add_arm_clues(
    found: list[tuple[int, int]],
    arm: int,
    held: CardSet,
    turn_of: Sequence[int],
    signs: Sequence[int],
    players: int,
    care: int,
) -> None:
    """What is left of the arm, who built it, and who may be sitting on its next card."""
    seven, step, now = arm // 2 * 16 + 6, arm % 2 * 2 - 1, len(signs)
    down = 0
    while down < 7 and turn_of[seven + step * down] >= 0:
        down += 1
    if down == 7:
        return
    head = seven + step * down
    found.append((arm, SIZE + players - 2))
    found.append((arm, ARM_SLIPS + care))
    found.append((arm, SHAPE + (1 << 7 - down) + pattern(held, head, step, 7 - down)))
    if not down:
        found.append((arm, OTHER_ARM + pattern(held, seven - step, -step, 6)))

    for back in range(min(down, RECENT)):
        bit = head - step * (back + 1)
        seat = (turn_of[bit] - now) % players
        stale = turn_of[bit] - playable_since(bit, turn_of) > players
        found.append((arm, PLAYED + ((seat * 2 + stale) * RECENT + back) * 7 + down))

    if not held >> head & 1:
        since = playable_since(head, turn_of)
        found.append((arm, WAITING + min((now - since) // players, 4) * 8 + down))
        for seat in range(1, players):
            worst = NO_MOVE
            for turn in range(now + seat - players, since, -players):
                worst = max(worst, signs[turn])
            found.append((arm, DECLINED + (seat - 1) * SIGNS + worst))


def pattern(held: CardSet, first: int, step: int, length: int) -> int:
    """Which cards of a run are held, a bit each."""
    bits = 0
    for place in range(length):
        bits |= (held >> first + step * place & 1) << place
    return bits
