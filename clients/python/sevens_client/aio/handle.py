"""What a handle knows of its game, and how each answer keeps that up to date."""

from collections.abc import AsyncIterator, Sequence
from copy import copy
from dataclasses import replace
from typing import Any, Self

from sevens_client.aio.sender import AsyncSender
from sevens_client.checks import is_empty, key_or_new
from sevens_client.generated.shapes import CreatedGame, EventPage
from sevens_client.request import Request, game_path, given
from sevens_client.shapes import GameEvent, GameView
from sevens_client.state import HandleState


class AsyncHandle:
    """The base of a game's handle: its id, its token, and what it has seen."""

    def __init__(
        self,
        sender: AsyncSender,
        view: GameView | str,
        token: str | None,
        seat_tokens: Sequence[str | None] = (),
    ) -> None:
        """`view` may be the game's id alone."""
        self.id = view if isinstance(view, str) else view["id"]
        self.token = token
        self._sender = sender
        self._host_token: str | None = None
        """Set where this is a seat's handle that lacks the seat's own token."""
        self._state = HandleState()
        self._state.shared.seat_tokens = list(seat_tokens)
        self._was_given_tokens = bool(seat_tokens)
        if not isinstance(view, str):
            self._state.note_view(view)

    @classmethod
    def _of_creator(cls, sender: AsyncSender, created: CreatedGame) -> Self:
        return cls(sender, created["game"], created["host_token"], created["seat_tokens"])

    def __repr__(self) -> str:
        role = "spectator" if not self.token else "host" if self.last_view else "a token's holder"
        who = role if self.you is None else f"seat {self.you}"
        return f"<{type(self).__name__} {self.id} as {who}>"

    @property
    def you(self) -> int | None:
        """This handle's seat. None for the host, for a spectator, and until it is known."""
        return self._state.you

    @property
    def last_view(self) -> GameView | None:
        """The latest view that this handle was given as its own, if any."""
        return self._state.last_view

    @property
    def version(self) -> int:
        """The latest version seen, here or by a handle that `seat` made, or 0. Moves send it."""
        return self._state.shared.version or 0

    @property
    def seat_tokens(self) -> list[str | None]:
        """The tokens that the host was given. None for a bot, and for someone else's seat."""
        tokens = self._state.shared.seat_tokens
        return tokens if self._state.is_root else [None] * len(tokens)

    def seat(self, seat: int) -> Self:
        """The handle for one of the host's seats, which sees that seat's cards alone.

        A host's handle that was made from its token has no seat's token. Its seats' handles then
        have none either, and read and move through the host's.
        """
        held = [number for number, token in enumerate(self.seat_tokens) if token]
        handle = copy(self)
        if seat in held:
            handle.token = self.seat_tokens[seat]
        elif self._can_act_for(seat):
            handle.token, handle._host_token = None, self.token
        else:
            raise LookupError(f"This handle has no token for seat {seat!r}, only for seats {held}.")
        handle._state = self._state.for_seat(seat)
        return handle

    def _can_act_for(self, seat: int) -> bool:
        if not self.token or self.you is not None or self._was_given_tokens:
            return False
        seats = self.last_view["seats"] if self.last_view else None
        return not seats or any(s["seat"] == seat and not (s["bot"] or is_empty(s)) for s in seats)

    def _own_token(self) -> str | None:
        """The token, for a request that the host cannot make in a seat's place."""
        if self._host_token:
            raise LookupError(f"This needs seat {self.you}'s own token. Use the host's handle.")
        return self.token

    def _patient(self, *at_most: float) -> Self:
        """This same handle, with requests that outlast a restart of the server."""
        handle = copy(self)
        handle._sender = self._sender.patient(*at_most)
        return handle

    def _guards(self, seat: int | None, version: int | None, key: str | None) -> dict[str, int]:
        """The fields of a move that refuse it unless the game is as the caller thinks.

        A repeat must have the same fields, so a caller's own key goes with no version of ours.
        """
        if version is None and key is None:
            version = self._state.shared.version
        return given(seat=self.you if self._host_token else seat, expected_version=version)

    def _get(self, route: str = "", wait: float = 0, **query: object) -> Request:
        return Request("GET", game_path(self.id, route), query=query, wait=wait)

    def _post(self, route: str, key: str | None, **body: object) -> Request:
        path = game_path(self.id, route)
        return Request("POST", path, given(**body), idempotency_key=key_or_new(key))

    async def _send(self, request: Request) -> Any:
        return await self._sender.send(request, self.token)

    async def _view_from(self, request: Request) -> GameView:
        """Send a request whose answer is this handle's view."""
        known_before = self.version
        view = await (self._through_host if self._host_token else self._send)(request)
        return await self._note_view(view, known_before)

    async def _through_host(self, request: Request) -> Any:
        """Send a seat's request with the host's token, and read the seat's view."""
        if self._state.shared.may_drop:
            await self._follow_seats(await self._send(self._get()))
        if (body := request.body) is not None:  # Its answer has every hand, and is thrown away.
            body = {**body, "seat": self.you} if "seat" in body else body
            await self._sender.send(replace(request, body=body, wait=0), self._host_token)
        while True:
            as_seat = self._get(wait=request.wait, as_seat=self.you, **request.query)
            view = await self._sender.send(as_seat, self._host_token)
            await self._follow_seats(view)
            if view["you"] == self.you:
                return view

    async def _events_after(self, after: int) -> AsyncIterator[GameEvent]:
        while True:
            page: EventPage = await self._send(self._get("/events", after=after))
            for event in page["events"]:
                yield event
            if not page["has_more"]:
                return
            after = page["next_after"]

    async def _follow_seats(self, view: GameView) -> None:
        """If seats have been dropped, renumber the tokens. Only the events say which went."""
        shared = self._state.shared
        if len(view["seats"]) >= len(shared.seat_tokens):
            return
        if not any(shared.seat_tokens) and not shared.has_seat_handles:
            shared.seat_tokens = [None] * len(view["seats"])
            return
        async for event in self._events_after(0):
            if dropped := event["dropped"]:
                shared.close_up(dropped)
                return

    async def _note_view(self, view: GameView, known_before: int | None = None) -> GameView:
        await self._follow_seats(view)
        self._state.note_view(view, known_before)
        return view

    def _note_event(self, event: GameEvent) -> GameEvent:
        self._note_version(event["seq"])
        if self._state.shared.may_drop and (dropped := event.get("dropped")):
            self._state.shared.close_up(dropped)
        return event

    def _note_version(self, version: int) -> None:
        self._state.shared.note_version(version)
