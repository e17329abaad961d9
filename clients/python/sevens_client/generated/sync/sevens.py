# Generated from aio/sevens.py by scripts/generate. Do not edit.
"""The client's entry point: it creates, opens and joins games on one server."""

import os
from collections.abc import Mapping
from typing import Self, Unpack

import httpx

from sevens_client import checks
from sevens_client.generated.api.games import create_game, get_game
from sevens_client.generated.api.seats import join_game
from sevens_client.generated.models import BatchMove, JoinRequest
from sevens_client.generated.shapes import CreatedGame, NewGame, Seating
from sevens_client.generated.sync.batch import BATCH_SIZE, send_batch
from sevens_client.generated.sync.connection import Connection
from sevens_client.generated.sync.game import Game, new_key
from sevens_client.shapes import MoveResult

LOCAL_URL = "http://127.0.0.1:8000"

# Each waiting seat holds a connection, so a cap could shut out the one seat that is on turn.
_UNLIMITED_POOL = httpx.Limits(max_connections=None, max_keepalive_connections=20)


class Sevens:
    """A Sevens server: the one at `url`, or else at `SEVENS_URL`, or else on this machine.

    A request gets `timeout` seconds, besides any wait that it asks for, and after a lost
    connection, a 429 or a 503 it is sent up to `retries` more times. `http` is an httpx client of
    your own, for certificates or a proxy, which you must close yourself.
    """

    def __init__(
        self,
        url: str | None = None,
        *,
        api_key: str | None = None,
        timeout: float = 10,
        retries: int = 5,
        http: httpx.Client | None = None,
    ) -> None:
        self.url = checks.server_url(url or os.environ.get("SEVENS_URL") or LOCAL_URL)
        self._api_key = checks.secret("API key", api_key or None)
        self._http = http or httpx.Client(limits=_UNLIMITED_POOL)
        self._owns_http = http is None
        self._connection = Connection(self._http, self.url, timeout, retries)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Close the connections. The games stay on the server."""
        if self._owns_http:
            self._http.close()

    def create_game(self, **options: Unpack[NewGame]) -> Game:
        """A new game, as its host. The options are the API's."""
        request = create_game._get_kwargs(idempotency_key=new_key())
        if self._api_key:
            request["headers"]["X-API-Key"] = self._api_key
        # As given, since the generated model would drop a misspelt option without a word.
        created: CreatedGame = self._connection.send(request | {"json": options})
        return Game(
            self._connection, created["game"], created["host_token"], created["seat_tokens"]
        )

    def game(self, game_id: str, token: str | None = None) -> Game:
        """A game that exists, as the holder of this token, or with none as a spectator."""
        token = checks.secret("token", token)
        view = self._connection.send(get_game._get_kwargs(game_id), token)
        return Game(self._connection, view, token)

    def join(self, game_id: str, *, name: str | None = None, seat: int | None = None) -> Game:
        """Take an open seat: the one named, or the first."""
        body = JoinRequest(name=name, seat=seat)
        request = join_game._get_kwargs(game_id, body=body, idempotency_key=new_key())
        seating: Seating = self._connection.send(request)
        return Game(self._connection, seating["game"], seating["token"])

    def make_moves(self, moves: Mapping[Game, str]) -> dict[Game, MoveResult]:
        """Make one move in each of many games, 500 to a request. A refused move raises nothing."""
        games = list(moves)
        entries = [
            BatchMove(game.id, game.token or "", moves[game], game.version) for game in games
        ]
        results: list[MoveResult] = []
        for start in range(0, len(entries), BATCH_SIZE):
            results += send_batch(self._connection, entries[start : start + BATCH_SIZE])
        for game, (view, _) in zip(games, results, strict=True):
            if view:
                game._note_version(view["version"])
        return dict(zip(games, results, strict=True))
