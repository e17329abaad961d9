"""The load test's requests. They are retried with idempotency keys, and each is timed."""

import asyncio
from time import perf_counter
from typing import Any, TypeVar, cast
from uuid import uuid4

import aiohttp
import httpx
import msgspec

from sevens_cli.loadtest.worker.games import can_act, move_request, moves_made
from sevens_cli.loadtest.worker.run_state import RunState
from sevens_client import SevensError, errors
from sevens_client.generated.shapes import BatchResults, CreatedGame, Game, MoveResult, Record
from sevens_client.request import LONGEST_WAIT
from sevens_service.batcher import Batcher

T = TypeVar("T")

DEFAULT_HEADERS = {"User-Agent": "sevens-loadtest", "Accept-Encoding": "identity"}
GAME = "/v1/games/{game_id}"
CREATE, BATCH, RECORD = "POST /v1/games", "POST /v1/moves", f"GET {GAME}/record"


class HttpClient:
    """One client, on its own connection, so that it stays with the instance that it reached.

    `sent_at` has the time of the move that followed each version of the game. A long poll is timed
    from the move that ended its wait, so that no other seat's turn is latency.
    """

    def __init__(self, state: RunState, sent_at: dict[int, float]) -> None:
        self._state, self._sent_at = state, sent_at
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(keepalive_timeout=3600, ttl_dns_cache=0),
            headers=DEFAULT_HEADERS | state.headers,
            proxy=state.proxy,
            json_serialize_bytes=msgspec.json.encode,
            cookie_jar=aiohttp.DummyCookieJar(),
            timeout=aiohttp.ClientTimeout(),
        )
        self.aclose = self._session.close

    async def create(self, body: object) -> CreatedGame:
        return await self._call(CREATE, CreatedGame, body=body)

    async def join(self, token: Any, view: Game) -> Game:
        """This token's first view of a game."""
        return await self._call(f"GET {GAME}", Game, token, view)

    async def follow(self, token: Any, view: Game) -> Game:
        """A later view: a seat's once it can act, or a spectator's once the game has changed."""
        query = "wait" if token else "after&wait"
        return await self._call(f"GET {GAME}?{query}", Game, token, view)

    async def move(self, token: str, view: Game, move: str) -> Game:
        action, body = move_request(view, move)
        query = "?wait" if self._state.options.scenario == "seats" else ""
        return await self._call(f"POST {GAME}/{action}{query}", Game, token, view, body)

    async def record(self, token: str, view: Game) -> Record:
        return await self._call(RECORD, Record, token, view)

    async def _call(
        self, route: str, shape: type[T], token: str = "", view: Any = None, body: object = None
    ) -> T:
        """The answer to a request, about the game in any view. It is counted and retried."""
        state, target = self._state, route
        wait = min(state.options.timeout, LONGEST_WAIT) if route.endswith("wait") else 0
        if view:
            target = route.replace("after", f"after={view['version']}")
            target = target.replace("wait", f"wait={wait}").format(game_id=view["id"])
        method, path = target.split()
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
            if wait:
                is_over = can_act(answer) if token else answer["version"] > view["version"]
                ended_by = max(self._sent_at, default=0) if token else view["version"]
                since = max(since, self._sent_at.get(ended_by, 0)) if is_over else 0
            state.count_request(route, since)
            return answer

        return cast(T, await state.retry(route, attempt))


class BatchClient(HttpClient):
    """Sends some tables' moves together, one request at a time, with whatever moves are ready."""

    def __init__(self, state: RunState) -> None:
        super().__init__(state, {})
        self._batcher = Batcher(self._send_batch, concurrency=1)

    async def move(self, token: str, view: Game, move: str) -> Game:
        entry = {"game_id": view["id"], "token": token, "expected_version": view["version"]}
        failures = self._state.failures

        async def attempt() -> Game:
            [result] = await self._batcher.submit([entry | {"move": move}])
            game, error = result["game"], result["error"]
            # A batch has no idempotency key, so a repeat of a move that was applied is refused.
            is_excused = not error or self._state.failures > failures
            if is_excused and game and moves_made(game) == moves_made(view) + 1:
                return game
            raise errors.from_problem(error) if error else bad_answer("a move was not made once")

        return await self._state.retry(BATCH, attempt)

    async def _send_batch(self, moves: list[object]) -> list[MoveResult]:
        results = (await self._call(BATCH, BatchResults, body={"moves": moves}))["results"]
        if len(results) != len(moves):
            raise bad_answer(f"it has {len(results)} results for {len(moves)} moves")
        return results


def bad_answer(fault: object) -> SevensError:
    return SevensError("bad_answer", f"The answer is not the API's: {fault}.", 200)


def decode(content: bytes, shape: type[T]) -> T:
    """A success's JSON. Raises `SevensError` unless it has this shape."""
    try:
        return msgspec.json.decode(content, type=shape)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise bad_answer(error) from None
