# Generated from aio/game.py by scripts/generate. Do not edit.
"""A handle on one game, for its host, a seat or a spectator."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from math import inf
from operator import index
from time import monotonic
from typing import Any, Unpack, cast

from sevens_client.checks import is_empty, is_pass, key_or_new
from sevens_client.concurrency import Background, call_bot, sleep
from sevens_client.errors import (
    Conflict,
    Forbidden,
    NotFound,
    SevensError,
    Unauthorized,
    Unavailable,
)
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
from sevens_client.request import LONGEST_WAIT, Request, game_path
from sevens_client.retries import PAUSE, is_waiter_limit
from sevens_client.shapes import AsyncBot, GameEvent, GameRecord, GameView

PRESENCE_SECONDS = 2
"""Between the requests that keep a seat connected. Each counts for 5 s."""


class Game(Handle):
    """A handle on one game. Its `token` makes it the host's, a seat's or a spectator's.

    A write that is repeated with the same `idempotency_key` is applied once.
    """

    # Reading

    def view(self, *, as_seat: int | None = None) -> GameView:
        """The game as it is now. The host may ask for one seat's view."""
        if as_seat is None:
            return self._view_from(self._get())
        view: GameView = self._send(self._get(as_seat=as_seat))
        self._note_version(view["version"])
        self._follow_seats(view)
        return view

    def text(self) -> str:
        """This caller's view as a few lines, for a chat message or a language model's prompt."""
        request = replace(self._get("/text"), gives_text=True)
        return cast(str, self._sender.send(request, self._own_token()))

    def legal_moves(self) -> Turn:
        """What this caller may do now, as `cards` and `can_pass`."""
        if self._host_token:
            view = self.view()
            return {**view["legal_moves"], "turn": view["turn"], "version": view["version"]}
        turn: Turn = self._send(self._get("/legal-moves"))
        self._note_version(turn["version"])
        return turn

    def wait(self, *, after: int | None = None, timeout: float | None = None) -> GameView:
        """The game once this caller can move or deal, or it is finished.

        With `after`, the game once its version is past that, or has gone back because the store
        lost writes. When `timeout` seconds have gone by, the game as it is.
        """
        deadline = monotonic() + (inf if timeout is None else float(timeout))
        while True:
            seconds = round(min(max(deadline - monotonic(), 0), LONGEST_WAIT), 3)
            request, known_before = self._get(wait=seconds, after=after), self.version
            not_before = monotonic() + PAUSE
            try:
                view = self._patient(deadline - monotonic())._view_from(request)
            except Unavailable as error:
                if not is_waiter_limit(error):
                    raise
                not_before = monotonic() + (error.retry_after or PAUSE)
            else:
                if after is None:
                    arrived = self._is_ready(view)
                else:
                    arrived = view["version"] > after or view["version"] < known_before
                if arrived or monotonic() >= deadline:
                    return view
            sleep(max(min(not_before, deadline) - monotonic(), 0))

    def events(self, *, after: int = 0) -> Iterator[GameEvent]:
        """The events so far, past `after`."""
        for event in self._events_after(after):
            yield self._note_event(event)

    def stream(self, *, after: int = 0) -> Iterator[GameEvent]:
        """The events past `after` as they happen, to the game's end, with no gap or repeat."""
        for event in self._sender.patient().follow(self.id, self.token, after):
            yield self._note_event(event)

    def connect(self, *, after: int | None = None, **options: Any) -> GameSocket:
        """A socket on the game, to use in a `with`. With `after`, it brings events too.

        Other options, such as `ssl`, are those of the `websockets` package's `connect`.
        """
        self._own_token()
        return GameSocket(self, after, options)

    def record(self) -> GameRecord:
        """The finished hands, as `sevens replay` reads them."""
        return cast(GameRecord, self._send(self._get("/record")))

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
        body = {"hands": stacked, "open_seats": open_seats, "expected_version": expected_version}
        return self._view_from(self._post("/deal", idempotency_key, **body))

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
        guards = self._guards(seat, expected_version, idempotency_key)
        request = self._post("/play", idempotency_key, card=card, **guards)
        return self._move_and_wait(request, wait)

    def pass_turn(
        self,
        *,
        wait: float = 0,
        seat: int | None = None,
        expected_version: int | None = None,
        idempotency_key: str | None = None,
    ) -> GameView:
        """Pass. The options are those of `play`."""
        guards = self._guards(seat, expected_version, idempotency_key)
        return self._move_and_wait(self._post("/pass", idempotency_key, **guards), wait)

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

    def resign(
        self,
        *,
        seat: int | None = None,
        expected_version: int | None = None,
        idempotency_key: str | None = None,
    ) -> GameView:
        """Resign this seat, or as the host, `seat`. If play goes on, a bot plays it."""
        body = {
            "seat": self.you if self._host_token else seat,
            "expected_version": expected_version,
        }
        return self._view_from(self._post("/resign", idempotency_key, **body))

    @contextmanager
    def stay_connected(self) -> Iterator[None]:
        """Keep this seat connected during the block, in a game with `absence_seconds`."""
        view = self.last_view or self.view()
        if not (self.token and self.you is not None and view.get("absence_seconds")):
            yield
            return
        background, has_ended = Background(), False

        def keep_asking() -> None:
            while not background.wait_for(lambda: has_ended, PRESENCE_SECONDS):
                with suppress(SevensError, RuntimeError):  # The caller's next request meets it too.
                    self._sender.send_once(self._get("/legal-moves"), self.token)

        background.start(keep_asking)
        try:
            yield
        finally:
            has_ended = True
            background.stop()

    def run(self, bot: AsyncBot) -> GameView:
        """Let a bot play this seat to the end of the game, and return the last view.

        It waits for the other players, and deals when a deal is due. On the host's handle it
        plays every seat that has no built-in bot, and sees one seat's view at a time. A seat that
        has resigned only waits for the end.
        """
        if not self._can_play():
            raise Unauthorized("token_required", "A spectator cannot play. Join, or use a token.")
        game = self._patient()
        view = game.view()
        while view["status"] != "finished":
            try:
                view = game._advance(view, bot)
            except (Conflict, Forbidden) as refusal:
                # Another seat dealt first or has just gone, or the clock ran out on the bot.
                is_race = refusal.code in ("stale_version", "seats_open")
                if isinstance(refusal, Conflict) and not is_race:
                    raise
                view = game.view()
                if isinstance(refusal, Forbidden) and not _has_resigned(view):
                    raise
        return view

    # Positions

    def hint(self, bot: BotName = "expert") -> Hint:
        """The `move` that a built-in bot would make at this `version`, for the seat on turn."""
        request = self._get("/hint", bot=bot)
        hint: Hint = self._sender.send(request, self._own_token())
        self._note_version(hint["version"])
        return hint

    def fork(
        self,
        *,
        at_version: int | None = None,
        seats: Sequence[NewOccupant] | None = None,
        private: bool | None = None,
        idempotency_key: str | None = None,
    ) -> "Game":
        """A new game as this one was at a version, or is now, as its host. For the host."""
        occupants = None if seats is None else [*seats]
        request = self._post(
            "/fork", idempotency_key, at_version=at_version, seats=occupants, private=private
        )
        created = self._sender.send(replace(request, needs_api_key=True), self._own_token())
        return self._of_creator(self._sender, created)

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
        request = self._post(
            "/join", idempotency_key, name=name, seat=seat, user_id=user_id or None
        )
        seating: Seating = self._send(request)
        self._note_version(seating["game"]["version"])
        self._follow_seats(seating["game"])
        if self._was_given_tokens:
            self.seat_tokens[seating["seat"]] = seating["token"]
        return Game(self._sender, seating["game"], seating["token"])

    def update_seat(
        self, seat: int, *, idempotency_key: str | None = None, **change: Unpack[SeatChange]
    ) -> GameView:
        """Rename a seat, mark it away, or hand it over. A seat that leaves then watches."""
        path = game_path(self.id, f"/seats/{index(seat)}")
        request = Request("PATCH", path, change, idempotency_key=key_or_new(idempotency_key))
        seating: Seating = self._sender.send(request, self._own_token())
        view = self._note_view(seating["game"])
        if view["metadata"] is None:  # Only the host is shown it.
            self.token = seating["token"]
        else:
            self.seat_tokens[seating["seat"]] = seating["token"]
        return view

    def rematch(self) -> "Game":
        """This caller's handle on the one game that follows a finished one.

        If a seat calls first, each other person's seat is reserved until that seat calls too.
        """
        request = Request("POST", game_path(self.id, "/rematch"))
        called: Rematch = self._sender.send(request, self._own_token())
        game = Game(self._sender, called["game"], called["token"])
        game._was_given_tokens = self._was_given_tokens
        reserved = [each["seat"] for each in called["game"]["seats"] if each.get("reserved")]
        for seat, token in enumerate(self.seat_tokens):
            # A seat that has changed hands is no longer the host's to play, and calling for a
            # reserved one would accept for its player.
            with suppress(Unauthorized, Conflict):
                if token and seat not in reserved:
                    game.seat_tokens[seat] = (self._sender.send(request, token))["token"]
        return game

    def decline_rematch(self) -> GameView:
        """Open the seat that a rematch has reserved for this one, and return that game."""
        request = Request("POST", game_path(self.id, "/rematch"), {"decline": True})
        declined: Rematch = self._sender.send(request, self._own_token())
        return declined["game"]

    def delete(self) -> None:
        """Delete the game, as its host. One that is already gone is no error."""
        try:
            self._send(Request("DELETE", game_path(self.id)))
        except NotFound as error:
            if error.code != "game_not_found":
                raise

    def _advance(self, view: GameView, bot: AsyncBot) -> GameView:
        version = view["version"]
        if not self._is_ready(view):
            return self.wait()
        if view["status"] != "playing":
            return self.deal(expected_version=version)
        if self.you is None:
            view = self.view(as_seat=view["turn"])
            if view["version"] != version:
                return self.view()
        with self.stay_connected():
            move = call_bot(bot, view)
        return self.move(move, wait=LONGEST_WAIT, expected_version=version)

    def _move_and_wait(self, request: Request, wait: float) -> GameView:
        """Make a move, and wait to act again. A long wait takes further requests."""
        seconds = float(wait or 0)
        deadline = monotonic() + seconds
        view = self._view_from(replace(request, wait=min(seconds, LONGEST_WAIT)))
        if self._is_ready(view) or monotonic() >= deadline:
            return view
        return self.wait(timeout=deadline - monotonic())

    def _is_ready(self, view: GameView) -> bool:
        """Whether this caller has nothing to wait for."""
        if view["status"] == "playing":
            return view["legal_moves"]["can_pass"] or bool(view["legal_moves"]["cards"])
        may_deal = self._can_play() and not _has_resigned(view)
        return view["status"] == "finished" or (may_deal and not _awaits_a_player(view))

    def _can_play(self) -> bool:
        return bool(self.token or self._host_token)


def _awaits_a_player(view: GameView) -> bool:
    """A deal needs every seat taken, and a ranked game's first needs everyone connected."""
    needs_everyone = view["status"] == "waiting" and view.get("ranked")
    return any(is_empty(s) or (needs_everyone and s["connected"] is False) for s in view["seats"])


def _has_resigned(view: GameView) -> bool:
    return view["you"] is not None and view["seats"][view["you"]].get("resigned", False)
