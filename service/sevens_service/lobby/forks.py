"""Forks: a new game at a position that another has passed through.

The play is made again from the log, with each deal stacked, so a fork never holds the original's
seed.
"""

from collections.abc import Sequence
from typing import NamedTuple

from sevens_engine import Occupant
from sevens_engine.cards import names
from sevens_engine.events import Event
from sevens_engine.shuffle import seeded_deal
from sevens_service.games import tokens
from sevens_service.games.codec import changed_fields
from sevens_service.games.game import Game
from sevens_service.games.repository import Repository
from sevens_service.games.requests import Outcome
from sevens_service.lobby.creation import Creation, Creator, NewGame
from sevens_service.problems import Problem, invalid
from sevens_service.scheduling import Scheduler


class NewFork(NamedTuple):
    """The fork that a host asks for. By default it is of the game as it is now."""

    at_version: int | None = None
    occupants: Sequence[Occupant] | None = None
    private: bool | None = None

    def identity(self) -> tuple[object, ...]:
        """What must be equal for two requests under one idempotency key to be the same."""
        seats = [*map(changed_fields, self.occupants or ())]
        return "fork", self.at_version, seats, *([] if self.private is None else [self.private])


class Forks:
    """Makes forks."""

    def __init__(self, repository: Repository, creation: Creation, scheduler: Scheduler) -> None:
        self._repository = repository
        self._scheduler = scheduler
        self._creation = creation

    async def fork(
        self, original: Game, wanted: NewFork, creator: Creator, key: str | None
    ) -> Outcome:
        """A new fork, or the one that this idempotency key has already made of this game."""
        if original.app and original.app != creator.app:
            raise Problem("invalid_api_key", "This game is an app's. Send that app's `X-API-Key`.")
        # No header can hold a newline, so a plain creation cannot use this key.
        key = key and f"{key}\n{tokens.derive(original.secret, 'fork').hex()}"
        return await self._creation.create_once(
            lambda game_id: self._build(original, wanted, creator, game_id),
            wanted.identity(),
            creator,
            key,
        )

    async def _build(self, original: Game, wanted: NewFork, creator: Creator, game_id: str) -> Game:
        version = original.version if wanted.at_version is None else wanted.at_version
        if version > original.version:
            raise invalid("at_version", f"This game has versions 0 to {original.version}.")
        log = await self._repository.read_log(original, 0, original.version)
        occupants, dealer = _seating_at(version, original, log)
        if wanted.occupants and len(wanted.occupants) != len(occupants):
            raise invalid("seats", f"Must have an entry for each of the {len(occupants)} players.")

        # Seats are filled in afterwards, since an open one would stop a deal.
        plain = [Occupant()] * len(occupants)
        # A fork holds the original's cards, and its record shows them once its own hand is over.
        private = original.options.private or original.match.status != "finished"
        options = original.options._replace(
            ranked=False,
            leaderboard=None,
            private=private if wanted.private is None else wanted.private,
        )
        new = NewGame(plain, original.match.rules, None, dealer, options)
        fork = self._creation.build(new, creator, game_id)
        for event in log[:version]:
            await self._scheduler.give_way()
            _play_again(event, original.match.seed, fork)
        fork.occupants = [*(wanted.occupants or occupants)]
        fork.inherit_aliases(original)
        if fork.match.status == "playing" and (open_seats := fork.open_seats()):
            raise invalid(f"seats.{open_seats[0]}.open", "No seat may be open during a hand.")
        fork.start_clocks(fork.created_at)
        return fork


def _seating_at(version: int, game: Game, log: Sequence[Event]) -> tuple[list[Occupant], int]:
    """The occupants and the first dealer at a version, found by undoing the events after it."""
    occupants, dealer = [*game.occupants], game.match.first_dealer
    for event in reversed(log[version:]):
        if event.dropped and event.replaced and event.old_dealer is not None:
            for seat, occupant in zip(event.dropped, event.replaced, strict=True):
                occupants.insert(seat, occupant)
            dealer = event.old_dealer
        elif event.type == "seat_changed" and event.seat is not None:
            occupants[event.seat] = event.replaced[0] if event.replaced else _earlier(event, log)
    return occupants, dealer


def _earlier(change: Event, log: Sequence[Event]) -> Occupant:
    """Whom a seat change replaced, in format 1, which did not store that.

    For the seat's first change it cannot be known, and is taken to be a person of the new name.
    """
    for event in reversed(log[: change.seq - 1]):
        if event.occupant and event.seat == change.seat:
            return event.occupant
    return Occupant(change.occupant.name if change.occupant else None)


def _play_again(event: Event, seed: str, fork: Game) -> None:
    """Make an event's deal or move. A hand's end follows from its last move."""
    if event.type == "dealt":
        match = fork.match
        dealer = (match.first_dealer + match.hand_number) % match.players
        held = event.stack or seeded_deal(seed, match.hand_number + 1, match.players, dealer)
        fork.deal([*map(names, held)], fork.created_at)
    elif event.type in ("played", "passed"):
        fork.move(event.move, fork.created_at, timed_out=event.timed_out)
