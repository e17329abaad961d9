"""A naive referee, written from the rules with sets of names. It shares no code with the engine."""

from hashlib import sha256

RANKS = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"]
PACK = [rank + suit for suit in "CDHS" for rank in RANKS]


def in_order(cards):
    return sorted(cards, key=PACK.index)


def rank_of(card):
    return RANKS.index(card[:-1]) + 1


def fits(card, table):
    rank = rank_of(card)
    if rank == 7:
        return True
    neighbour = rank + 1 if rank < 7 else rank - 1
    return RANKS[neighbour - 1] + card[-1] in table


class Referee:
    def __init__(
        self,
        players,
        seed,
        dealer=None,
        hands_to_win=1,
        leftover_points="none",
        opening_card="7D",
        voluntary_passes=0,
        hands_to_play=None,
        points_limit=None,
    ):
        self.players, self.seed = players, seed
        self.hands_to_win, self.leftover_points = hands_to_win, leftover_points
        self.opening_card, self.voluntary_passes = opening_card, voluntary_passes
        self.hands_to_play, self.points_limit = hands_to_play, points_limit
        self.last_won = [0] * players
        cut = min(range(players), key=lambda seat: self._digest(f"cut:{seat}"))
        self.dealer = cut if dealer is None else dealer
        self.status, self.hand_number, self.turn, self.winner = "waiting", 0, None, None
        self.hands = [set() for _ in range(players)]
        self.table, self.moves = set(), []
        self.passes_left = [voluntary_passes] * players
        self.hands_won, self.points = [0] * players, [0] * players

    def _digest(self, text):
        return sha256(f"{self.seed}:{text}".encode()).digest()

    def deal(self, hands=None):
        if self.hand_number:
            self.dealer = (self.dealer + 1) % self.players
        self.hand_number += 1
        if hands is None:
            hands = [[] for _ in range(self.players)]
            seat = self.dealer
            for card in sorted(PACK, key=lambda card: self._digest(f"{self.hand_number}:{card}")):
                seat = (seat + 1) % self.players
                hands[seat].append(card)
        self.hands = [set(hand) for hand in hands]
        self.table, self.moves = set(), []
        self.passes_left = [self.voluntary_passes] * self.players
        self.turn = next(s for s, hand in enumerate(self.hands) if self.opening_card in hand)
        self.status = "playing"

    def legal_cards(self):
        if not self.table:
            return [self.opening_card]
        return in_order(card for card in self.hands[self.turn] if fits(card, self.table))

    def legal_moves(self):
        if self.status != "playing":
            return []
        cards = self.legal_cards()
        by_choice = self.table and self.passes_left[self.turn]
        return [*cards, "pass"] if by_choice or not cards else cards

    def refusal(self, move, seat=None):
        """The code that refuses a move, if one does."""
        if self.status != "playing":
            return "game_finished" if self.status == "finished" else "no_hand_in_play"
        if seat not in (None, self.turn):
            return "not_your_turn"
        if move in self.legal_moves():
            return None
        if move == "pass":
            return "must_play"
        if move not in self.hands[self.turn]:
            return "card_not_held"
        return "card_not_playable" if self.table else "opening_card_required"

    def move(self, move):
        assert move in self.legal_moves()
        self.moves.append(move)
        if move != "pass":
            self.hands[self.turn].remove(move)
            self.table.add(move)
        elif self.legal_cards():
            self.passes_left[self.turn] -= 1
        if self.hands[self.turn]:
            self.turn = (self.turn + 1) % self.players
            return
        for seat, hand in enumerate(self.hands):
            scores = {"none": 0, "cards": len(hand), "pips": sum(map(rank_of, hand))}
            self.points[seat] += scores[self.leftover_points]
        self.hands_won[self.turn] += 1
        self.status = "hand_over"
        self.last_won[self.turn] = self.hand_number
        if self.hands_to_play or self.points_limit:
            at_limit = self.points_limit and any(p >= self.points_limit for p in self.points)
            if at_limit or self.hand_number in (self.hands_to_play, 50):
                self.status, self.winner = "finished", self._winner_on_points()
        elif self.hands_won[self.turn] == self.hands_to_win:
            self.status, self.winner = "finished", self.turn
        self.turn = None

    def _winner_on_points(self):
        seats = range(self.players)
        for scores, best in ((self.points, min), (self.hands_won, max), (self.last_won, max)):
            seats = [seat for seat in seats if scores[seat] == best(scores[s] for s in seats)]
        return seats[0]

    def check(self, view, sees):
        """Assert that a view agrees, and shows the cards of just the seats in `sees`."""
        for name in ("status", "hand_number", "dealer", "turn", "winner", "moves"):
            assert view[name] == getattr(self, name), name
        assert [card for row in view["layout"].values() for card in row] == in_order(self.table)
        for seat, shown in enumerate(view["seats"]):
            assert shown["card_count"] == len(self.hands[seat])
            assert shown["cards"] == (in_order(self.hands[seat]) if seat in sees else None)
            assert shown["passes_left"] == (self.passes_left[seat] if seat in sees else None)
            assert (shown["hands_won"], shown["points"]) == (
                self.hands_won[seat],
                self.points[seat],
            )
        offered = view["legal_moves"]["cards"] + ["pass"] * view["legal_moves"]["can_pass"]
        assert offered == (self.legal_moves() if self.turn in sees else [])
