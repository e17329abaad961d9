# Generated from aio/game.py by scripts/generate. Do not edit.
"""A handle on one game, for its host, a seat or a spectator."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import dataclass
from math import inf
from time import monotonic
from typing import Any, Unpack, cast
from uuid import uuid4

from sevens_client.compat import call_bot, sleep
from sevens_client.errors import Conflict, NotFound, Unauthorized, Unavailable
from sevens_client.generated.api.events import get_record, list_events
from sevens_client.generated.api.games import deal, delete_game, get_game, rematch
from sevens_client.generated.api.moves import get_legal_moves, pass_turn, play_card
from sevens_client.generated.api.seats import update_seat
from sevens_client.generated.models import DealRequest, PassRequest, PlayRequest
from sevens_client.generated.shapes import EventPage, Rematch, SeatChange, Seating, Turn
from sevens_client.generated.sync.connection import Connection, Request
from sevens_client.generated.types import UNSET
from sevens_client.retries import PAUSE, is_waiter_limit
from sevens_client.shapes import Bot, GameEvent, GameRecord, GameView

LONGEST_WAIT = 30
"""The longest long poll that a server allows, in seconds."""


@dataclass(slots=True)
class _SharedVersion:
    version: int


class Game:
    """A handle on one game. Its `token` makes it the host's, a seat's or a spectator's."""

    def __init__(
        self,
        connection: Connection,
        view: GameView,
        token: str | None,
        seat_tokens: Sequence[str | None] = (),
    ) -> None:
        self.id = view["id"]
        self.token = token
        self.you = view["you"]
        """This handle's seat. None for the host and for a spectator."""
        self.seat_tokens = list(seat_tokens) or [None] * len(view["seats"])
        """The tokens that the host was given. None for a bot, and for someone else's seat."""
        self._connection = connection
        self._seen = _SharedVersion(view["version"])

    def __repr__(self) -> str:
        role = "host" if self.token else "spectator"
        return f"<Game {self.id} as {role if self.you is None else f'seat {self.you}'}>"

    @property
    def version(self) -> int:
        """The latest version seen, here or by a handle that `seat` made. Moves send it."""
        return self._seen.version

    def seat(self, seat: int) -> "Game":
        """The handle for one of the host's seats, which sees that seat's cards alone."""
        held = [number for number, token in enumerate(self.seat_tokens) if token]
        if seat not in held:
            raise LookupError(f"This handle has no token for seat {seat!r}, only for seats {held}.")
        handle = copy(self)
        handle.token, handle.you = self.seat_tokens[seat], seat
        handle.seat_tokens = [None] * len(self.seat_tokens)
        return handle

    # Reading

    def view(self, *, as_seat: int | None = None) -> GameView:
        """The game as it is now. The host may ask for one seat's view."""
        seat = UNSET if as_seat is None else as_seat
        return self._view_from(get_game._get_kwargs(self.id, as_seat=seat))

    def legal_moves(self) -> Turn:
        """What this caller may do now, as `cards` and `can_pass`."""
        turn: Turn = self._send(get_legal_moves._get_kwargs(self.id))
        self._note_version(turn["version"])
        return turn

    def wait(self, *, after: int | None = None, timeout: float | None = None) -> GameView:
        """The game once this caller can move or deal, or it is finished.

        With `after`, the game once its version is past that. When `timeout` seconds have gone by,
        the game as it is.
        """
        deadline = monotonic() + (inf if timeout is None else timeout)
        while True:
            seconds = round(min(max(deadline - monotonic(), 0), LONGEST_WAIT), 3)
            request = get_game._get_kwargs(
                self.id, wait=seconds, after=UNSET if after is None else after
            )
            not_before = monotonic() + PAUSE
            try:
                view = self._view_from(request)
            except Unavailable as error:
                if not is_waiter_limit(error):
                    raise
                not_before = monotonic() + (error.retry_after or PAUSE)
            else:
                arrived = self._is_ready(view) if after is None else view["version"] > after
                if arrived or monotonic() >= deadline:
                    return view
            sleep(max(min(not_before, deadline) - monotonic(), 0))

    def events(self, *, after: int = 0) -> Iterator[GameEvent]:
        """The events so far, past `after`."""
        while True:
            page: EventPage = self._send(list_events._get_kwargs(self.id, after=after))
            for event in page["events"]:
                self._note_version(event["seq"])
                yield event
            if not page["has_more"]:
                return
            after = page["next_after"]

    def stream(self, *, after: int = 0) -> Iterator[GameEvent]:
        """The events past `after` as they happen, to the game's end, with no gap or repeat."""
        for event in self._connection.follow(self.id, self.token, after):
            self._note_version(event["seq"])
            yield event

    def record(self) -> GameRecord:
        """The finished hands, as `sevens replay` reads them."""
        return cast(GameRecord, self._send(get_record._get_kwargs(self.id)))

    # Playing

    def deal(
        self, hands: Sequence[Sequence[str]] | None = None, *, expected_version: int | None = None
    ) -> GameView:
        """Deal the next hand. The host may stack it, with one list of cards a seat."""
        stacked = None if hands is None else [list(hand) for hand in hands]
        body = DealRequest(expected_version=expected_version, hands=stacked)
        return self._view_from(deal._get_kwargs(self.id, body=body, idempotency_key=new_key()))

    def play(self, card: str, *, wait: float = 0, expected_version: int | None = None) -> GameView:
        """Play a card. With `wait`, the answer takes up to that long, until you can act again."""
        body = PlayRequest(card=card, expected_version=self._or_last_seen(expected_version))
        return self._view_from(
            play_card._get_kwargs(self.id, body=body, wait=wait or UNSET, idempotency_key=new_key())
        )

    def pass_turn(self, *, wait: float = 0, expected_version: int | None = None) -> GameView:
        """Pass. The options are those of `play`."""
        body = PassRequest(expected_version=self._or_last_seen(expected_version))
        return self._view_from(
            pass_turn._get_kwargs(self.id, body=body, wait=wait or UNSET, idempotency_key=new_key())
        )

    def move(self, move: str, *, wait: float = 0, expected_version: int | None = None) -> GameView:
        """Make a move as a bot gives it: a card, or `"pass"`."""
        if move.strip().lower() == "pass":
            return self.pass_turn(wait=wait, expected_version=expected_version)
        return self.play(move, wait=wait, expected_version=expected_version)

    def run(self, bot: Bot) -> GameView:
        """Let a bot play this seat to the end of the game, and return the last view.

        It waits for the other players, and deals when a deal is due. On the host's handle it
        plays every seat that has no built-in bot, and sees one seat's view at a time.
        """
        if self.token is None:
            raise Unauthorized("token_required", "A spectator cannot play. Join, or use a token.")
        view = self.view()
        while view["status"] != "finished":
            try:
                view = self._advance(view, bot)
            except Conflict as conflict:
                # Another seat dealt first, or the clock ran out while the bot was thinking.
                if conflict.code != "stale_version":
                    raise
                view = self.view()
        return view

    # Seats, rematch and deletion

    def update_seat(self, seat: int, **change: Unpack[SeatChange]) -> GameView:
        """Rename a seat, or hand it over. A seat that gives itself up watches from then on."""
        request = update_seat._get_kwargs(self.id, seat, idempotency_key=new_key())
        seating: Seating = self._send(request | {"json": change})
        if self.you is None:
            self.seat_tokens[seat] = seating["token"]
        else:
            self.token, self.you = seating["token"], seating["game"]["you"]
        self._note_version(seating["game"]["version"])
        return seating["game"]

    def rematch(self) -> "Game":
        """This caller's handle on the one game that follows a finished one."""
        request = rematch._get_kwargs(self.id)
        called: Rematch = self._send(request)
        game = Game(self._connection, called["game"], called["token"])
        for seat, token in enumerate(self.seat_tokens):
            # A seat that has changed hands is no longer the host's to play.
            with suppress(Unauthorized, Conflict):
                if token:
                    game.seat_tokens[seat] = (self._connection.send(request, token))["token"]
        return game

    def delete(self) -> None:
        """Delete the game, as its host. One that is already gone is no error."""
        try:
            self._send(delete_game._get_kwargs(self.id))
        except NotFound as error:
            if error.code != "game_not_found":
                raise

    def _advance(self, view: GameView, bot: Bot) -> GameView:
        version = view["version"]
        if not self._is_ready(view):
            return self.wait()
        if view["status"] != "playing":
            return self.deal(expected_version=version)
        if self.you is None:
            view = self.view(as_seat=view["turn"])
            if view["version"] != version:
                return self.view()
        move = call_bot(bot, view)
        return self.move(move, wait=LONGEST_WAIT, expected_version=version)

    def _is_ready(self, view: GameView) -> bool:
        """Whether this caller has nothing to wait for."""
        if view["status"] == "playing":
            return view["legal_moves"]["can_pass"] or bool(view["legal_moves"]["cards"])
        seated = not any(seat["open"] for seat in view["seats"])
        return view["status"] == "finished" or (seated and self.token is not None)

    def _view_from(self, request: Request) -> GameView:
        view: GameView = self._send(request)
        self._note_version(view["version"])
        return view

    def _send(self, request: Request) -> Any:
        return self._connection.send(request, self.token)

    def _note_version(self, version: int) -> None:
        self._seen.version = max(self._seen.version, version)

    def _or_last_seen(self, version: int | None) -> int:
        return self.version if version is None else version


def new_key() -> str:
    """An `Idempotency-Key`."""
    return str(uuid4())
