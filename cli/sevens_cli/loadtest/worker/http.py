"""The load test's requests. They are retried with idempotency keys, and each is timed."""

import asyncio
from time import perf_counter
from typing import Any, TypeVar, cast
from uuid import uuid4

import aiohttp
import httpx
import msgspec

from sevens_cli.loadtest.worker.games import can_act, move_request
from sevens_cli.loadtest.worker.run_state import RunState
from sevens_client import SevensError, errors
from sevens_client.generated.shapes import BatchResults, CreatedGame, Game, MoveResult, Record
from sevens_service.batcher import Batcher

T = TypeVar("T")

LONGEST_WAIT_SECONDS = 20
"""Many load balancers end a request at 30."""
GAME = "/v1/games/{game_id}"
CREATE, BATCH, RECORD = "POST /v1/games", "POST /v1/moves", f"GET {GAME}/record"


class HttpClient:
    """One client, on its own connection, so that it stays with the instance that it reached.

    With `sent_at`, the time of the move that followed each version of the game, reads and moves
    are long polls. One is timed from the move that ended its wait, so that no turn is latency.
    """

    def __init__(self, state: RunState, sent_at: dict[int, float] | None = None) -> None:
        self._state, self._sent_at = state, sent_at
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(keepalive_timeout=3600, ttl_dns_cache=0),
            headers={"User-Agent": "sevens-loadtest", "Accept-Encoding": "identity"}
            | state.headers,
            proxy=state.proxy,
            json_serialize_bytes=msgspec.json.encode,
            cookie_jar=aiohttp.DummyCookieJar(),
            timeout=aiohttp.ClientTimeout(),
        )
        self.aclose = self._session.close

    async def create(self, body: object) -> CreatedGame:
        return await self._call(CREATE, CreatedGame, body=body)

    async def follow(self, game_id: str, token: Any, after: int | None = None) -> Game:
        """The view once its version is past `after`, or with none, once the token can act."""
        route = f"GET {GAME}?{'wait' if after is None else 'after&wait'}"
        return await self._call(route, Game, game_id, token, after=after)

    async def move(self, token: str, view: Game, move: str) -> Game:
        action, body = move_request(view, move)
        route = f"POST {GAME}/{action}{'' if self._sent_at is None else '?wait'}"
        return await self._call(route, Game, view["id"], token, body=body)

    async def record(self, game_id: str, token: str) -> Record:
        return await self._call(RECORD, Record, game_id, token)

    async def _call(
        self, route: str, shape: type[T], game_id: str = "", token: str = "", **more: Any
    ) -> T:
        """The answer to a request, with any `body` or `after`. It is counted and retried."""
        state, body, after = self._state, more.get("body"), more.get("after")
        wait = min(state.options.timeout, LONGEST_WAIT_SECONDS) * route.endswith("wait")
        target = route.replace("after", f"after={after}").replace("wait", f"wait={wait}")
        method, path = target.format(game_id=game_id).split()
        headers = {"Idempotency-Key": str(uuid4())} if body else {}
        headers |= {"Authorization": f"Bearer {token}"} if token else {}
        headers |= state.key_header if route == CREATE else {}

        async def attempt() -> Any:
            since = perf_counter()
            async with asyncio.timeout(state.options.timeout + wait):
                response = await self._session.request(
                    method, state.url + path, json=body, headers=headers, allow_redirects=False
                )
                content = await response.read()
            if response.status >= 300:
                kept = [each for each in response.raw_headers if b"content" not in each[0].lower()]
                refusal = httpx.Response(response.status, headers=kept, content=content)
                refusal.request = httpx.Request(method, state.url)
                raise errors.from_response(refusal)
            answer: Any = decode(content, shape)
            if wait and self._sent_at is not None:
                timed_out = answer["version"] <= after if after else not can_act(answer)
                moved_at = self._sent_at.get(after or max(self._sent_at, default=0), 0)
                since = 0 if timed_out else max(since, moved_at)
            if after != 0:  # That one only opens the connection.
                state.count_request(route, since, len(content))
            return answer

        return cast(T, await state.retry(route, attempt))


class BatchClient(HttpClient):
    """Sends some tables' moves together, one request at a time, with whatever moves are ready."""

    def __init__(self, state: RunState) -> None:
        super().__init__(state)
        self._batcher = Batcher(self._send_batch, concurrency=1)

    async def move(self, token: str, view: Game, move: str) -> Game:
        entry = {"game_id": view["id"], "token": token, "expected_version": view["version"]}
        failures = self._state.failures

        async def attempt() -> Game:
            [result] = await self._batcher.submit([entry | {"move": move}])
            game, error = result["game"], result["error"]
            # A batch has no idempotency key. A stale repeat shows that the first try was applied.
            is_repeat = self._state.failures > failures
            if game and (not error or (is_repeat and error["code"] == "stale_version")):
                return game
            raise errors.from_problem(error) if error else SevensError("bad_answer", "", 200)

        return await self._state.retry(BATCH, attempt)

    async def _send_batch(self, moves: list[object]) -> list[MoveResult]:
        results = (await self._call(BATCH, BatchResults, body={"moves": moves}))["results"]
        return results + [{"game": None, "error": None}] * (len(moves) - len(results))


def decode(content: bytes, shape: type[T]) -> T:
    """A success's JSON. Raises `SevensError` unless it has this shape."""
    try:
        return msgspec.json.decode(content, type=shape)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise SevensError("bad_answer", f"The answer is not the API's: {error}.", 200) from None
