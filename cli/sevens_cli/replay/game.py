"""A record that has been checked, and the positions that its game went through."""

from collections.abc import Iterator
from itertools import chain
from typing import Any

import sevens_engine
from sevens_cli.replay.record_file import Source
from sevens_cli.text import counted
from sevens_engine import GameView, Match, Occupant, view_of
from sevens_engine.cards import from_byte, names
from sevens_engine.records import forfeits, recorded_hands
from sevens_engine.views import LOCAL, Person, ViewContext, Viewer

LONGEST_LABEL = 256
STAND_IN = Occupant("Stand-in", "random")
"""Who has a seat once its bot has forfeited."""


class NoSuchPosition(Exception):
    """The game has no such hand, move or seat."""


class RecordedGame:
    """A game from its record. Raises `BadRecord` if the rules or the seed contradict that."""

    def __init__(self, record: Any, source: Source) -> None:
        self.match = sevens_engine.replay(record)
        self.hands = recorded_hands(self.match)
        self.source = source
        self.id = _text(record, "id") or LOCAL
        self.occupants = [
            Occupant(_text(seat, "name"), _text(seat, "bot")) for seat in record["seats"]
        ]
        self.forfeits = forfeits(record)
        self.resigned = [_text(seat, "resigned") == "True" for seat in record["seats"]]
        """By seat. A record does not say when, so a position shows it only at the end."""

    def occupants_at(self, hand: int, move: int) -> list[Occupant]:
        """Who has each seat when this move of this hand is made."""
        occupants = self.occupants.copy()
        for seat, fault in self.forfeits.items():
            if (fault["hand"], fault["move"]) <= (hand, move):
                occupants[seat] = STAND_IN
        return occupants

    def turns_of(self, seat: int) -> Iterator[GameView]:
        """The views that the seat's own player was given, up to any forfeit."""
        for match in self.positions():
            if match.turn == seat:
                view = self._view_of(match, seat, self.occupants)
                if self.occupants_at(match.hand_number, len(view["moves"]))[seat] is not STAND_IN:
                    yield view

    def positions(self) -> Iterator[Match]:
        """One match, as it stands after each deal and after each move."""
        end = self.match
        dealer = self.hands[0].dealer if self.hands else None
        match = Match.new(end.players, rules=end.rules, seed=end.seed, dealer=dealer)
        for hand in self.hands:
            match.deal([names(cards) for cards in hand.as_dealt()])
            match.hand_in_play().stacked = hand.stacked
            yield match
            for byte in hand.history:
                match.apply(from_byte(byte))
                yield match

    def view(self, viewer: Viewer, hand: int | None, move: int | None) -> GameView:
        """The view after a move of a hand, or with no hand, of the game. No move is the last."""
        if isinstance(viewer, int) and viewer >= self.match.players:
            raise NoSuchPosition(f"It has seats 0 to {self.match.players - 1}, and no {viewer}.")
        wanted = self._hand_and_move(hand, move)
        match = next(
            match
            for match in chain([self.match], self.positions())
            if match.hand and (match.hand_number, len(match.hand.history)) == wanted
        )
        view = self._view_of(match, viewer, self.occupants_at(*wanted))
        if view["winner"] in self.forfeits:
            view["winner"] = None
        return view

    def _view_of(self, match: Match, viewer: Viewer, occupants: list[Occupant]) -> GameView:
        people = [Person(resigned=each and match.status == "finished") for each in self.resigned]
        view = view_of(match, viewer, ViewContext(self.id, 0, occupants, people))
        if self.match.seed_is_random:  # The record had no seed, so the replay made one up.
            view["seed"] = view["seed_sha256"] = None
        return view

    def _hand_and_move(self, hand: int | None, move: int | None) -> tuple[int, int]:
        lengths = [len(each.history) for each in self.hands]
        if (hand or 1) > len(lengths):
            raise NoSuchPosition(f"It has {counted(len(lengths), 'finished hand')}.")
        numbers = [hand] if hand else range(1, len(lengths) + 1)
        total = sum(lengths[number - 1] for number in numbers)
        left = total if move is None else move
        for number in numbers:
            if left <= lengths[number - 1]:
                return number, left
            left -= lengths[number - 1]
        raise NoSuchPosition(f"{f'Hand {hand}' if hand else 'It'} has {total} moves, not {move}.")


def _text(holder: object, field: str) -> str | None:
    """A label that the rules do not depend on, so a record may have anything there."""
    value = holder.get(field) if isinstance(holder, dict) else None
    return None if value is None else str(value)[:LONGEST_LABEL]
