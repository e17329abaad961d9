# Generated from aio/game.py by scripts/generate. Do not edit.
"""A handle on one game, for its host, a seat or a spectator."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from math import inf
from time import monotonic
from typing import Any, Unpack, cast

from sevens_client.checks import is_pass, key_or_new
from sevens_client.compat import call_bot, sleep
from sevens_client.errors import Conflict, NotFound, Unauthorized, Unavailable
from sevens_client.generated.api.events import get_record
from sevens_client.generated.api.games import deal, delete_game, get_game, rematch
from sevens_client.generated.api.moves import get_legal_moves, pass_turn, play_card
from sevens_client.generated.api.positions import fork_game, get_hint
from sevens_client.generated.api.seats import join_game, update_seat
from sevens_client.generated.models import DealRequest, JoinRequest, PassRequest, PlayRequest
from sevens_client.generated.shapes import (
    BotName,
    Hint,
    NewOccupant,
    OpenSeats,
    Rematch,
    SeatChange,
    Seating,
    Turn,
)
from sevens_client.generated.sync.handle import Handle
from sevens_client.generated.sync.socket import GameSocket
from sevens_client.generated.types import UNSET
from sevens_client.retries import PAUSE, is_waiter_limit
from sevens_client.shapes import Bot, GameEvent, GameRecord, GameView

LONGEST_WAIT = 30
"""The longest long poll that a server allows, in seconds."""


class Game(Handle):
    """A handle on one game. Its `token` makes it the host's, a seat's or a spectator's.

    A write that is repeated with the same `idempotency_key` is applied once.
    """

    # Reading

    def view(self, *, as_seat: int | None = None) -> GameView:
        """The game as it is now. The host may ask for one seat's view."""
        if as_seat is None:
            return self._view_from(get_game._get_kwargs(self.id))
        view: GameView = self._send(get_game._get_kwargs(self.id, as_seat=as_seat))
        self._note_version(view["version"])
        self._follow_seats(view)
        return view

    def legal_moves(self) -> Turn:
        """What this caller may do now, as `cards` and `can_pass`."""
        if self._host_token:
            view = self.view()
            return {**view["legal_moves"], "turn": view["turn"], "version": view["version"]}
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
                view = self._patient(deadline - monotonic())._view_from(request)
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
        for event in self._events_after(after):
            yield self._note_event(event)

    def stream(self, *, after: int = 0) -> Iterator[GameEvent]:
        """The events past `after` as they happen, to the game's end, with no gap or repeat."""
        for event in self._connection.patient().follow(self.id, self.token, after):
            yield self._note_event(event)

    def connect(self, *, after: int | None = None, **options: Any) -> GameSocket:
        """A socket on the game, to use in a `with`. With `after`, it brings events too.

        Other options, such as `ssl`, are those of the `websockets` package's `connect`.
        """
        self._own_token()
        return GameSocket(self, after, options)

    def record(self) -> GameRecord:
        """The finished hands, as `sevens replay` reads them."""
        return cast(GameRecord, self._send(get_record._get_kwargs(self.id)))

    # Playing

    def deal(
        self,
        hands: Sequence[Sequence[str]] | None = None,
        *,
        open_seats: OpenSeats | None = None,
        expected_version: int | None = None,
        idempotency_key: str | None = None,
    ) -> GameView:
        """Deal the next hand. The host may stack it, with one list of cards a seat.

        `open_seats` starts with whoever came: it is `"drop"`, or a bot to put in them.
        """
        stacked = None if hands is None else [list(hand) for hand in hands]
        body = DealRequest(
            expected_version=expected_version, hands=stacked, open_seats=open_seats or UNSET
        )
        key = key_or_new(idempotency_key)
        return self._view_from(deal._get_kwargs(self.id, body=body, idempotency_key=key))

    def play(
        self,
        card: str,
        *,
        wait: float = 0,
        seat: int | None = None,
        expected_version: int | None = None,
        idempotency_key: str | None = None,
    ) -> GameView:
        """Play a card. With `wait`, the answer takes up to that long, until you can act again.

        With `seat`, the move is refused unless that seat is on turn.
        """
        body = PlayRequest(card=card, **self._guards(seat, expected_version, idempotency_key))
        key = key_or_new(idempotency_key)
        return self._view_from(
            play_card._get_kwargs(self.id, body=body, wait=wait or UNSET, idempotency_key=key)
        )

    def pass_turn(
        self,
        *,
        wait: float = 0,
        seat: int | None = None,
        expected_version: int | None = None,
        idempotency_key: str | None = None,
    ) -> GameView:
        """Pass. The options are those of `play`."""
        body = PassRequest(**self._guards(seat, expected_version, idempotency_key))
        key = key_or_new(idempotency_key)
        return self._view_from(
            pass_turn._get_kwargs(self.id, body=body, wait=wait or UNSET, idempotency_key=key)
        )

    def move(
        self,
        move: str,
        *,
        wait: float = 0,
        seat: int | None = None,
        expected_version: int | None = None,
        idempotency_key: str | None = None,
    ) -> GameView:
        """Make a move as a bot gives it: a card, or `"pass"`."""
        make = self.pass_turn if is_pass(move) else partial(self.play, move)
        return make(
            wait=wait, seat=seat, expected_version=expected_version, idempotency_key=idempotency_key
        )

    def run(self, bot: Bot) -> GameView:
        """Let a bot play this seat to the end of the game, and return the last view.

        It waits for the other players, and deals when a deal is due. On the host's handle it
        plays every seat that has no built-in bot, and sees one seat's view at a time.
        """
        if not self._can_play():
            raise Unauthorized("token_required", "A spectator cannot play. Join, or use a token.")
        game = self._patient()
        view = game.view()
        while view["status"] != "finished":
            try:
                view = game._advance(view, bot)
            except Conflict as conflict:
                # Another seat dealt first, or the clock ran out while the bot was thinking.
                if conflict.code != "stale_version":
                    raise
                view = game.view()
        return view

    # Positions

    def hint(self, bot: BotName = "expert") -> Hint:
        """The `move` that a built-in bot would make at this `version`, for the seat on turn."""
        request = get_hint._get_kwargs(self.id, bot=bot)
        hint: Hint = self._connection.send(request, self._own_token())
        self._note_version(hint["version"])
        return hint

    def fork(
        self,
        *,
        at_version: int | None = None,
        seats: Sequence[NewOccupant] | None = None,
        idempotency_key: str | None = None,
    ) -> "Game":
        """A new game as this one was at a version, or is now, as its host. For the host."""
        request = fork_game._get_kwargs(self.id, idempotency_key=key_or_new(idempotency_key))
        body = {"at_version": at_version, "seats": None if seats is None else [*seats]}
        request = self._connection.with_key(request | {"json": body})
        created = self._connection.send(request, self._own_token())
        return self._of_creator(self._connection, created)

    # Seats, rematch and deletion

    def join(
        self,
        *,
        name: str | None = None,
        seat: int | None = None,
        user_id: str | None = None,
        idempotency_key: str | None = None,
    ) -> "Game":
        """Seat a person in an open seat, the one named or the first, and return their handle.

        Repeating the key gives the seat's token again. On the host's handle, only the host can.
        The host may give a `user_id`, and one that is already seated gets its seat again.
        """
        body = JoinRequest(name=name, seat=seat, user_id=user_id or UNSET)
        key = key_or_new(idempotency_key)
        seating: Seating = self._send(
            join_game._get_kwargs(self.id, body=body, idempotency_key=key)
        )
        self._note_version(seating["game"]["version"])
        self._follow_seats(seating["game"])
        if self._was_given_tokens:
            self.seat_tokens[seating["seat"]] = seating["token"]
        return Game(self._connection, seating["game"], seating["token"])

    def update_seat(
        self, seat: int, *, idempotency_key: str | None = None, **change: Unpack[SeatChange]
    ) -> GameView:
        """Rename a seat, mark it away, or hand it over. A seat that leaves then watches."""
        request = update_seat._get_kwargs(
            self.id, seat, idempotency_key=key_or_new(idempotency_key)
        )
        seating: Seating = self._connection.send(request | {"json": change}, self._own_token())
        view = self._note_view(seating["game"])
        if view["metadata"] is None:  # Only the host is shown it.
            self.token = seating["token"]
        else:
            self.seat_tokens[seating["seat"]] = seating["token"]
        return view

    def rematch(self) -> "Game":
        """This caller's handle on the one game that follows a finished one."""
        request = rematch._get_kwargs(self.id)
        called: Rematch = self._connection.send(request, self._own_token())
        game = Game(self._connection, called["game"], called["token"])
        game._was_given_tokens = self._was_given_tokens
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
        return view["status"] == "finished" or (seated and self._can_play())

    def _can_play(self) -> bool:
        return bool(self.token or self._host_token)
