"""The client's entry point: it creates, opens and joins games on one server."""

import os
from collections.abc import AsyncIterator, Iterable, Mapping
from contextlib import suppress
from typing import Any, Self, Unpack

import httpx

from sevens_client import checks
from sevens_client.aio.batch import BATCH_SIZE, send_batch
from sevens_client.aio.bulk import send_bulk
from sevens_client.aio.connection import AsyncConnection, Request
from sevens_client.aio.game import AsyncGame
from sevens_client.errors import NotFound, SevensError, Unauthorized
from sevens_client.generated.api.apps import get_tokens, list_games, quick_match
from sevens_client.generated.api.bulk import create_games, get_records
from sevens_client.generated.api.games import create_game
from sevens_client.generated.models import BatchMove, BulkGames, BulkRecords
from sevens_client.generated.shapes import (
    GamePage,
    NewGame,
    QuickMatchRequest,
    Seating,
    Tokens,
)
from sevens_client.proxies import proxy_for
from sevens_client.retries import RECONNECT_SECONDS, RETRIES
from sevens_client.shapes import CreationResult, GameView, MoveResult, RecordResult

LOCAL_URL = "http://127.0.0.1:8000"

# Each waiting seat holds a connection, so a cap could shut out the one seat that is on turn.
_UNLIMITED_POOL = httpx.Limits(max_connections=None, max_keepalive_connections=20)


class AsyncSevens:
    """A Sevens server: the one at `url`, or else at `SEVENS_URL`, or else on this machine.

    `api_key` is `SEVENS_API_KEY` unless given. A request gets `timeout` seconds, besides any wait
    that it asks for, and after a lost connection, a 429 or a 503 it is sent up to `retries` more
    times. `run`, `wait`, `stream` and `connect` go on trying for `reconnect_seconds`: 180, or 0 if
    you lower `retries`. `http` is an httpx client of your own, for certificates or a proxy, which
    you must close yourself.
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
        self._owns_http, proxy = http is None, None
        if http is None:
            proxy = proxy_for(httpx.URL(self.url))
            # With a transport given, httpx does not read the environment's proxies itself.
            transport = httpx.AsyncHTTPTransport(limits=_UNLIMITED_POOL, proxy=proxy)
            http = httpx.AsyncClient(transport=transport)
        self._connection = AsyncConnection(
            http, self.url, proxy, api_key, timeout, retries, reconnect_seconds
        )

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    async def aclose(self) -> None:
        """Close the connections. The games stay on the server."""
        if self._owns_http:
            await self._connection.http.aclose()

    async def create_game(
        self, *, idempotency_key: str | None = None, **options: Unpack[NewGame]
    ) -> AsyncGame:
        """A new game, as its host. The options are the API's."""
        request = create_game._get_kwargs(idempotency_key=checks.key_or_new(idempotency_key))
        # As given, since the generated model would drop a misspelt option without a word.
        request = self._connection.with_key(request | {"json": options})
        return AsyncGame._of_creator(self._connection, await self._connection.send(request))

    async def create_games(
        self, games: Iterable[NewGame], *, idempotency_key: str | None = None
    ) -> list[CreationResult[AsyncGame]]:
        """Many new games, in order, up to 500 to a request. A refused game raises nothing."""
        key = checks.key_or_new(idempotency_key)

        def request_for(entries: list[NewGame], start: int) -> Request:
            own_key = f"{key}-{start}" if start else key
            request = create_games._get_kwargs(body=BulkGames([]), idempotency_key=own_key)
            return self._connection.with_key(request | {"json": {"games": entries}})

        return [
            CreationResult(None, result)
            if isinstance(result, SevensError)
            else CreationResult(AsyncGame._of_creator(self._connection, result), None)
            for result in await send_bulk(self._connection, [*games], request_for, is_keyed=True)
        ]

    async def get_records(self, game_ids: Iterable[str]) -> list[RecordResult]:
        """Many games' records, in order, as a spectator sees them. A missing one raises nothing."""

        def request_for(entries: list[str], start: int) -> Request:
            return get_records._get_kwargs(body=BulkRecords(entries))

        results = await send_bulk(self._connection, [*game_ids], request_for, is_keyed=False)
        return [
            RecordResult(None, result)
            if isinstance(result, SevensError)
            else RecordResult(result["record"], None)
            for result in results
        ]

    def handle(self, game_id: str, token: str | None = None) -> AsyncGame:
        """The same as `game`, with no request. It knows nothing of the game until its first."""
        return AsyncGame(self._connection, game_id, checks.secret("token", token))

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
        """Take an open seat: the one named, or the first. A key of your own must be secret."""
        game = self.handle(game_id)
        return await game.join(name=name, seat=seat, idempotency_key=idempotency_key)

    async def quick_match(
        self, *, idempotency_key: str | None = None, **options: Unpack[QuickMatchRequest]
    ) -> AsyncGame:
        """Take a seat with whoever else asks for the same game. The options are the API's."""
        request = quick_match._get_kwargs(idempotency_key=checks.key_or_new(idempotency_key))
        request = self._connection.with_key(request | {"json": options})
        seating: Seating = await self._connection.send(request)
        return AsyncGame(self._connection, seating["game"], seating["token"])

    async def list_games(
        self,
        *,
        finished: bool | None = None,
        tag: str | None = None,
        user_id: str | None = None,
        page_size: int | None = None,
    ) -> AsyncIterator[GameView]:
        """The app's games, newest first. Each page is fetched when it is reached."""
        given = {"finished": finished, "tag": tag, "user_id": user_id, "limit": page_size}
        query: dict[str, Any] = {name: value for name, value in given.items() if value is not None}
        while True:
            request = self._connection.with_key(list_games._get_kwargs(**query))
            page: GamePage = await self._connection.send(request)
            for view in page["games"]:
                yield view
            if page["next_cursor"] is None:
                return
            query["cursor"] = page["next_cursor"]

    async def get_tokens(self, game_id: str) -> Tokens:
        """The `host_token` and `seat_tokens` of one of the app's games, as they are now."""
        request = self._connection.with_key(get_tokens._get_kwargs(game_id))
        tokens: Tokens = await self._connection.send(request)
        return tokens

    async def host(self, game_id: str) -> AsyncGame:
        """The host's handle on one of the app's games, with every seat's token."""
        tokens = await self.get_tokens(game_id)
        return AsyncGame(self._connection, game_id, tokens["host_token"], tokens["seat_tokens"])

    async def make_moves(self, moves: Mapping[AsyncGame, str]) -> dict[AsyncGame, MoveResult]:
        """Make one move in each of many games, 500 to a request. A refused move raises nothing."""
        games = list(moves)
        for game in games:
            if game._state.shared.version is None:  # A batch's move must name a version.
                with suppress(Unauthorized, NotFound):  # The batch then reports it.
                    await game.view()
        entries = [
            BatchMove(game.id, game._own_token() or "", moves[game], game.version) for game in games
        ]
        results: list[MoveResult] = []
        for start in range(0, len(entries), BATCH_SIZE):
            results += await send_batch(self._connection, entries[start : start + BATCH_SIZE])
        for game, (view, _) in zip(games, results, strict=True):
            if view:
                await game._note_view(view)
        return dict(zip(games, results, strict=True))
