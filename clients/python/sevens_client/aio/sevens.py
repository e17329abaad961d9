"""The client's entry point: it creates, opens and joins games on one server."""

import os
from collections.abc import AsyncIterator, Iterable, Mapping
from contextlib import suppress
from typing import Any, Self, Unpack, cast
from urllib.parse import quote

import httpx

from sevens_client import checks
from sevens_client.aio.bulk import send_bulk
from sevens_client.aio.game import AsyncGame
from sevens_client.aio.pool import AsyncCallersClient, AsyncPool
from sevens_client.aio.sender import AsyncSender
from sevens_client.errors import NotFound, SevensError, Unauthorized
from sevens_client.generated.shapes import (
    ArchivedGame,
    BatchMove,
    CreatedGame,
    EventPage,
    LeaderboardEntry,
    NewGame,
    QuickMatchRequest,
    Result,
    Seating,
    Stats,
    Tokens,
)
from sevens_client.proxies import proxy_for
from sevens_client.request import Request, game_path
from sevens_client.retries import RECONNECT_SECONDS, RETRIES
from sevens_client.shapes import CreationResult, GameView, MoveResult, RecordResult

LOCAL_URL = "http://127.0.0.1:8000"


class AsyncSevens:
    """A Sevens server: the one at `url`, or else at `SEVENS_URL`, or else on this machine.

    `api_key` is `SEVENS_API_KEY` unless given. A request gets `timeout` seconds, besides any wait
    that it asks for, and after a lost connection, a 429 or a 503 it is sent up to `retries` more
    times. `run`, `wait`, `stream` and `connect` go on trying for `reconnect_seconds`: 180, or 0 if
    you lower `retries`. `http` is an httpx client of your own, for certificates or a proxy, which
    you must close yourself.

    Threads, forked processes and event loops may share one.
    """

    def __init__(
        self,
        url: str | None = None,
        *,
        api_key: str | None = None,
        timeout: float = 10,
        retries: int = RETRIES,
        reconnect_seconds: float | None = None,
        http: httpx.AsyncClient | None = None,
    ) -> None:
        self.url = checks.server_url(url or os.environ.get("SEVENS_URL") or LOCAL_URL)
        if api_key is None:
            api_key = os.environ.get("SEVENS_API_KEY")
        api_key = checks.secret("API key", api_key or None)
        if reconnect_seconds is None:
            reconnect_seconds = RECONNECT_SECONDS if retries >= RETRIES else 0
        address = httpx.URL(self.url)
        proxy = None if http else proxy_for(address)
        pool = AsyncCallersClient(http) if http else AsyncPool(address, proxy)
        self._sender = AsyncSender(
            pool, self.url, proxy, api_key, float(timeout), retries, reconnect_seconds
        )

    async def __aenter__(self) -> Self:
        if isinstance(self._sender.pool, AsyncPool):
            self._sender.pool.reopen()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    async def aclose(self) -> None:
        """Close the connections. The games stay on the server."""
        if isinstance(self._sender.pool, AsyncPool):
            await self._sender.pool.aclose()

    async def create_game(
        self, *, idempotency_key: str | None = None, **options: Unpack[NewGame]
    ) -> AsyncGame:
        """A new game, as its host. The options are the API's."""
        request = _creation("/v1/games", options, idempotency_key)
        return AsyncGame._of_creator(self._sender, await self._sender.send(request))

    async def create_games(
        self, games: Iterable[NewGame], *, idempotency_key: str | None = None
    ) -> list[CreationResult[AsyncGame]]:
        """Many new games, in order, up to 500 to a request. A refused game raises nothing."""
        key = checks.key_or_new(idempotency_key)

        def request_for(entries: list[NewGame], start: int) -> Request:
            return _creation("/v1/bulk/games", {"games": entries}, checks.key_for_part(key, start))

        return [
            CreationResult(None, error)
            if error
            else CreationResult(AsyncGame._of_creator(self._sender, cast(CreatedGame, made)), None)
            for made, error, _ in await send_bulk(self._sender, [*games], request_for)
        ]

    async def get_records(self, game_ids: Iterable[str]) -> list[RecordResult]:
        """Many games' records, in order, as a spectator sees them. A missing one raises nothing."""
        results = await send_bulk(
            self._sender,
            [*game_ids],
            lambda entries, _: Request(
                "POST", "/v1/bulk/records", {"game_ids": entries}, needs_api_key=True
            ),
        )
        return [RecordResult(fields.get("record"), error) for fields, error, _ in results]

    def handle(self, game_id: str, token: str | None = None) -> AsyncGame:
        """The same as `game`, with no request. It knows nothing of the game until its first."""
        return AsyncGame(self._sender, game_id, checks.secret("token", token))

    async def game(self, game_id: str, token: str | None = None) -> AsyncGame:
        """A game that exists, as the holder of this token, or with none as a spectator."""
        game = self.handle(game_id, token)
        await game.view()
        return game

    async def join(
        self,
        game_id: str,
        *,
        name: str | None = None,
        seat: int | None = None,
        idempotency_key: str | None = None,
    ) -> AsyncGame:
        """Take an open seat: the one named, or the first."""
        game = self.handle(game_id)
        return await game.join(name=name, seat=seat, idempotency_key=idempotency_key)

    async def quick_match(
        self, *, idempotency_key: str | None = None, **options: Unpack[QuickMatchRequest]
    ) -> AsyncGame:
        """Take a seat with whoever else asks for the same game. The options are the API's."""
        request = _creation("/v1/quick-match", options, idempotency_key)
        seating: Seating = await self._sender.send(request)
        return AsyncGame(self._sender, seating["game"], seating["token"])

    async def list_games(
        self,
        *,
        finished: bool | None = None,
        tag: str | None = None,
        user_id: str | None = None,
        page_size: int | None = None,
    ) -> AsyncIterator[GameView]:
        """The app's games, newest first. Each page is fetched when it is reached."""
        query = {"finished": finished, "tag": tag, "user_id": user_id, "limit": page_size}
        async for view in self._each("/v1/games", "games", query):
            yield view

    async def list_results(
        self,
        *,
        user_id: str | None = None,
        tag: str | None = None,
        leaderboard: str | None = None,
        after: int | None = None,
        page_size: int | None = None,
    ) -> AsyncIterator[Result]:
        """The app's results, newest first. With `after`, those past that `seq`, oldest first."""
        labels = {"user_id": user_id, "tag": tag, "leaderboard": leaderboard}
        query = labels | {"after": after, "limit": page_size}
        async for result in self._each("/v1/results", "results", query):
            yield result

    async def get_result(self, game_id: str) -> ArchivedGame:
        """The `result` and the `record` of one of the app's finished games."""
        request = Request("GET", f"/v1/results/{quote(game_id, safe='')}", needs_api_key=True)
        archived: ArchivedGame = await self._sender.send(request)
        return archived

    async def get_stats(self, user_id: str) -> Stats:
        """How many of the app's games a user has played, won and left."""
        request = Request("GET", "/v1/stats", query={"user_id": user_id}, needs_api_key=True)
        stats: Stats = await self._sender.send(request)
        return stats

    async def get_leaderboard(
        self, name: str, *, user_id: str | None = None, page_size: int | None = None
    ) -> AsyncIterator[LeaderboardEntry]:
        """A leaderboard's entries, best first. With `user_id`, that user's alone, if any."""
        query = {"name": name, "user_id": user_id, "limit": page_size}
        async for entry in self._each("/v1/leaderboard", "entries", query):
            yield entry

    async def erase_user(self, user_id: str) -> None:
        """Take a user's id and names out of all of the app's games and results."""
        request = Request("POST", "/v1/erasures", {"user_id": user_id}, needs_api_key=True)
        await self._sender.send(request)

    async def _each(self, path: str, field: str, query: Mapping[str, Any]) -> AsyncIterator[Any]:
        """Each item of a list. A page is fetched when it is reached."""
        while True:
            page = await self._sender.send(Request("GET", path, query=query, needs_api_key=True))
            for item in page[field]:
                yield item
            if page["next_cursor"] is None:
                return
            query = {**query, "cursor": page["next_cursor"]}

    async def get_tokens(self, game_id: str) -> Tokens:
        """The `host_token` and `seat_tokens` of one of the app's games, as they are now."""
        request = Request("GET", game_path(game_id, "/tokens"), needs_api_key=True)
        tokens: Tokens = await self._sender.send(request)
        return tokens

    async def host(self, game_id: str) -> AsyncGame:
        """The host's handle on one of the app's games, with every seat's token."""
        tokens = await self.get_tokens(game_id)
        return AsyncGame(self._sender, game_id, tokens["host_token"], tokens["seat_tokens"])

    async def make_moves(self, moves: Mapping[AsyncGame, str]) -> dict[AsyncGame, MoveResult]:
        """Make one move in each of many games, 500 to a request. A refused move raises nothing."""
        for game in moves:
            if game._state.shared.version is None:  # A batch's move must name a version.
                with suppress(Unauthorized, NotFound):  # The batch then reports it.
                    await game.view()
        entries = [
            BatchMove(
                game_id=game.id,
                token=game._own_token() or "",
                move=move,
                expected_version=game.version,
            )
            for game, move in moves.items()
        ]
        answers = await send_bulk(
            self._sender, entries, lambda some, _: Request("POST", "/v1/moves", {"moves": some})
        )
        results = {}
        for game, entry, (fields, error, was_retried) in zip(moves, entries, answers, strict=True):
            if was_retried and error and error.code == "stale_version":
                error = await _refusal_of_repeat(game, entry, error)
            if view := fields.get("game"):
                await game._note_view(view)
            results[game] = MoveResult(view, error)
        return results


def _creation(path: str, body: Mapping[str, object], key: str | None) -> Request:
    """A request that makes games."""
    return Request("POST", path, body, idempotency_key=checks.key_or_new(key), needs_api_key=True)


async def _refusal_of_repeat(
    game: AsyncGame, move: BatchMove, stale: SevensError
) -> SevensError | None:
    """None if the events show that an earlier attempt made this move. A batch has no key."""
    try:
        request = game._get("/events", after=move["expected_version"], limit=1)
        page: EventPage = await game._send(request)
    except SevensError as failure:
        return failure
    was_made = any(
        event["type"] in ("played", "passed")
        and not event["timed_out"]
        and (event["card"] or "PASS") == move["move"].strip().upper()
        for event in page["events"]
    )
    return None if was_made else stale
