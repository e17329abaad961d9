"""The conversation on one WebSocket. `docs/live-play.md` describes its messages and close codes."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from contextvars import Context
from typing import Any, NamedTuple, Protocol

from marshmallow import Schema

from sevens_engine.cards import PASS
from sevens_engine.events import Event, event_view
from sevens_service import limits
from sevens_service.api.framework import parsing
from sevens_service.api.framework.errors import as_problem, log_fields
from sevens_service.api.framework.middleware import record_request
from sevens_service.api.framework.responses import to_json
from sevens_service.api.schemas import socket as schemas
from sevens_service.api.schemas.fields import lower_case
from sevens_service.games.commands import Command, Deal, MakeMove, Watch
from sevens_service.games.game import Game
from sevens_service.games.idempotency import key_of
from sevens_service.games.requests import GameRequest
from sevens_service.live.feed import RETRY_SECONDS, RolledBack
from sevens_service.live.waiter import Waiter
from sevens_service.problems import Problem, invalid
from sevens_service.scheduling import CallerGone, Job, current_job
from sevens_service.storage import StoreError, StoreUnavailable
from sevens_service.wiring import Service

BAD_MESSAGE, SERVER_ERROR, RESTART, TRY_LATER = 4400, 1011, 1012, 1013

_CLOSE_CODES = {
    "malformed_json": BAD_MESSAGE,
    "body_too_large": BAD_MESSAGE,
    "invalid_request": BAD_MESSAGE,
    "invalid_token": 4401,
    "token_required": 4401,
    "game_not_found": 4404,
    "too_many_waiters": TRY_LATER,
    "storage_unavailable": TRY_LATER,
}


class WebSocket(Protocol):
    """An open socket, as the server provides it."""

    async def receive(self) -> str | None:
        """The next text message, or None once it is closed. Any other message is a `Problem`."""

    def send(self, text: bytes) -> None:
        """Send a text message, unless it is closed."""

    def is_drained(self) -> bool:
        """Whether all that was sent has left this process."""

    async def drain(self) -> None:
        """Wait until it is drained or closed."""

    async def close(self, code: int) -> None:
        """Close it, unless it is closed."""


class _Action(NamedTuple):
    """One type of request: its name in logs and metrics, its schema, and its command."""

    route: str
    schema: Schema
    command: Callable[[dict[str, Any]], Command]


_HELLO = schemas.SocketHelloSchema()
_ACTIONS = {
    "play": _Action(
        "socketPlay", schemas.SocketPlaySchema(), lambda it: MakeMove(it["card"], it.get("seat"))
    ),
    "pass": _Action(
        "socketPass", schemas.SocketPassSchema(), lambda it: MakeMove(PASS, it.get("seat"))
    ),
    "deal": _Action(
        "socketDeal",
        schemas.SocketDealSchema(),
        lambda it: Deal(it.get("hands"), it.get("open_seats")),
    ),
}


class SocketSession:
    """Answers one caller's requests in order, and between them sends the game as it changes."""

    _socket: WebSocket
    _waiter: Waiter

    def __init__(
        self, service: Service, game_id: str, request_id: str, job: Job, app: str | None
    ) -> None:
        self._service = service
        self._game_id = game_id
        self._request_id = request_id
        self._job = job
        self._watch = Watch(app)
        self._token: str | None = None
        self._sent: Game | None = None
        self._sent_seq: int | None = None
        """The last event sent, if the caller wants events."""
        self._sending = asyncio.Lock()
        """Held while an answer is made, or the caller is behind. Changes wait until it is free."""
        self._catching_up: asyncio.Task[None] | None = None

    async def run(self, socket: WebSocket) -> None:
        """Hold the conversation until either side closes the socket."""
        self._socket = socket
        current_job.set(self._job)
        try:
            if (hello := await self._receive_hello()) is None:
                return
            self._token = hello.get("token") or None
            seen = await self._service.handler.execute(
                GameRequest(self._game_id, self._token, self._watch)
            )
            if (after := hello.get("after")) is not None:
                self._sent_seq = min(after, seen.game.version)
            with self._service.waiters.follow(self._token, seen, self._on_change) as self._waiter:
                async with self._sending:
                    await self._send_game()
                await self._answer_requests()
        except Exception as error:
            await self._close_for(error)
        finally:
            if self._catching_up:
                self._catching_up.cancel()

    async def _receive_hello(self) -> dict[str, Any] | None:
        seconds = self._service.settings.timeouts.hello
        try:
            async with asyncio.timeout(seconds):
                text = await self._socket.receive()
        except TimeoutError:
            raise invalid("type", f"Send `hello` within {seconds:g} s.") from None
        if text is None:
            return None
        message = _decode(text)
        if not isinstance(message, dict) or lower_case(message.get("type")) != "hello":
            raise invalid("type", 'The first message must be {"type": "hello"}.')
        return parsing.validate(_HELLO, message)

    async def _answer_requests(self) -> None:
        while True:
            if self._waiter.feed.game is not self._waiter.game or self._needs_more():
                self._on_change()
            if (text := await self._socket.receive()) is None:
                return None
            message = _decode(text)
            request_id, self._job.waits = _id_of(message), 0
            async with self._sending:
                try:
                    await self._answer(message, request_id)
                except Exception as error:
                    return await self._close_for(error, request_id)

    async def _answer(self, message: Any, request_id: str | None) -> None:
        """Run a request, and send its answer. Raises what must close the socket."""
        started, feed = time.perf_counter(), self._waiter.feed
        entry = {"message": "request", "request_id": self._request_id, "route": "other"}
        try:
            action = _action_of(message)
            entry["route"] = action.route
            fields = parsing.validate(action.schema, message)
            command, version = action.command(fields), fields.get("expected_version")
            request = GameRequest(
                self._game_id, self._token, command, version, key_of(fields["id"])
            )
            outcome = await self._service.handler.execute(request)
            if not feed.offer(outcome.game, outcome.entries):
                await feed.confirm()
        except (RolledBack, CallerGone):
            raise
        except Exception as error:
            problem = as_problem(error)
            record_request(
                self._service, entry | log_fields(error, problem), problem.status, started
            )
            if problem.code in ("invalid_token", "game_not_found"):
                raise
            await self._socket.drain()
            return self._send_error(problem, request_id)
        record_request(self._service, entry, 200, started)
        self._waiter.update()
        return await self._send_game(request_id)

    def _on_change(self) -> None:
        """Send the latest view now, or if that needs any waiting, start a task to send it."""
        if self._sending.locked() or self._catching_up:
            return
        try:
            if self._send_at_once():
                return
        except (Problem, StoreError, RolledBack):
            pass  # The task meets the same error, and closes the socket.
        self._catching_up = asyncio.create_task(self._catch_up(), context=Context())

    def _send_at_once(self) -> bool:
        waiter = self._waiter
        if waiter.closed or not self._socket.is_drained():
            return False
        waiter.update()
        page = None
        if self._sent_seq is not None:
            page = waiter.feed.recent_events(waiter.game, self._sent_seq)
            if page is None:
                return False
        self._send_view(page, None)
        return True

    async def _catch_up(self) -> None:
        waiter = self._waiter
        try:
            while True:
                async with self._sending:
                    await self._socket.drain()
                    if waiter.closed:
                        return await self._socket.close(RESTART)
                    waiter.update()
                    await self._send_game()
                if self._owes_events():  # They follow when the store is back.
                    await asyncio.sleep(RETRY_SECONDS)
                elif waiter.feed.game.revision <= waiter.game.revision and not self._needs_more():
                    self._catching_up = None
                    return None
        except Exception as error:
            await self._close_for(error)

    def _needs_more(self) -> bool:
        """Whether the caller is owed events, or the news that the socket is closing."""
        return self._owes_events() or self._waiter.closed or bool(self._waiter.feed.ended)

    def _owes_events(self) -> bool:
        return self._sent_seq is not None and self._sent_seq < self._waiter.game.version

    async def _send_game(self, request_id: str | None = None) -> None:
        """Send the waiter's view, once for each page of events. The last has the request's id."""
        waiter = self._waiter
        while True:
            if not self._socket.is_drained():
                await self._socket.drain()
            page = None
            if self._sent_seq is not None:
                page = []
                with suppress(StoreUnavailable):
                    page = await waiter.feed.events(waiter.game, self._sent_seq)
            if not page or page[-1].seq == waiter.game.version:
                return self._send_view(page, request_id)
            await self._service.scheduler.give_way(self._job.owner)
            self._send_view(page, None)

    def _send_view(self, page: list[Event] | None, request_id: str | None) -> None:
        game = self._waiter.game
        sent = self._sent
        if (
            page
            or request_id
            or not sent
            or game.version > sent.version
            or game.differs_in_presence(sent)
        ):
            events = None if page is None else [*map(event_view, page)]
            view = self._waiter.view()
            self._socket.send(
                to_json({"type": "game", "id": request_id, "game": view, "events": events})
            )
            self._sent = game
            self._sent_seq = page[-1].seq if page else self._sent_seq

    def _send_error(self, problem: Problem, request_id: str | None) -> None:
        self._socket.send(to_json({"type": "error", "id": request_id, "error": problem.view()}))

    async def _close_for(self, error: Exception, request_id: str | None = None) -> None:
        if isinstance(error, RolledBack | CallerGone):
            return await self._socket.close(RESTART)
        problem = as_problem(error)
        if problem.status >= 500:
            entry = {"message": "socket closed", "request_id": self._request_id}
            level = "error" if problem.status == 500 else "warning"
            self._service.log.add(level, entry | log_fields(error, problem))
        self._send_error(problem, request_id)
        return await self._socket.close(_CLOSE_CODES.get(problem.code, SERVER_ERROR))


def _decode(text: str) -> Any:
    if len(text.encode()) > limits.SOCKET_MESSAGE_BYTES:
        raise message_too_long()
    if not text.strip():
        raise Problem("malformed_json", "The message is empty. Send one JSON object.")
    return parsing.decode_json(text, "The message")


def message_too_long() -> Problem:
    """The refusal of a message past the limit."""
    return Problem(
        "body_too_large", f"Send a message of at most {limits.SOCKET_MESSAGE_BYTES // 1024} KiB."
    )


def _id_of(message: Any) -> str | None:
    """A request's id, to send back even with the refusal of an invalid request."""
    request_id = message.get("id") if isinstance(message, dict) else None
    return request_id if isinstance(request_id, str) and request_id.isprintable() else None


def _action_of(message: Any) -> _Action:
    kind = lower_case(message.get("type")) if isinstance(message, dict) else ""
    if kind not in _ACTIONS:
        raise invalid("type", "Must be play, pass or deal, in a JSON object.")
    return _ACTIONS[kind]
