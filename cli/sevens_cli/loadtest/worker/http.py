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
CREATE, BATCH = "POST /v1/games", "POST /v1/moves"
READ, RECORD = f"GET {GAME}", f"GET {GAME}/record"


class HttpClient:
    """One client, on its own connection, so that it stays with the instance that it reached.

    `sent_at` has the time of the move that followed each version of the game. A long poll is timed
    from the move that ended its wait, so that no other seat's turn is latency.
    """

    def __init__(self, state: RunState, sent_at: dict[int, float]) -> None:
        self._state, self._sent_at = state, sent_at
        self._wait = {"wait": min(state.options.timeout, LONGEST_WAIT)}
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
        return await self._call(CREATE, CreatedGame, "", "", body)

    async def join(self, token: str, view: Game) -> Game:
        """This token's first view of a game."""
        return await self._call(READ, Game, token, view["id"])

    async def follow(self, token: str, view: Game) -> Game:
        """A later view: a seat's once it can act, or a spectator's once the game has changed."""
        query = self._wait if token else {"after": view["version"]} | self._wait
        return await self._call(READ, Game, token, view["id"], **query)

    async def move(self, token: str, view: Game, move: str) -> Game:
        action, body = move_request(view, move)
        query = self._wait if self._state.options.scenario == "seats" else {}
        return await self._call(f"POST {GAME}/{action}", Game, token, view["id"], body, **query)

    async def record(self, token: str, game_id: str) -> Record:
        return await self._call(RECORD, Record, token, game_id)

    async def _call(
        self, route: str, shape: type[T], token: str, game: str, body: object = None, **query: int
    ) -> T:
        """The answer to a request, which is counted and retried. `game` is a game's id."""
        state = self._state
        method, path = route.format(game_id=game).split()
        url = state.url + path
        route += f"?{'&'.join(query)}" if query else ""
        headers = {"Idempotency-Key": str(uuid4())} if body else {}
        headers |= {"Authorization": f"Bearer {token}"} if token else {}
        headers |= state.key_header if route == CREATE else {}

        async def attempt() -> Any:
            since = perf_counter()
            async with asyncio.timeout(state.options.timeout + query.get("wait", 0)):
                response = await self._session.request(
                    method, url, params=query, json=body, headers=headers, allow_redirects=False
                )
                content = await response.read()
            if response.status >= 300:
                kept = [each for each in response.raw_headers if b"content" not in each[0].lower()]
                refusal = httpx.Response(response.status, headers=kept, content=content)
                refusal.request = httpx.Request(method, state.url)
                raise errors.from_response(refusal)
            answer: Any = decode(content, shape)
            if query:
                after = query.get("after")
                has_news = answer["version"] > after if after else can_act(answer)
                moved_at = self._sent_at.get(after or max(self._sent_at, default=0), 0)
                since = max(since, moved_at) if has_news else 0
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
            may_be_repeat = self._state.failures > failures
            is_excused = not error or (may_be_repeat and error["code"] == "stale_version")
            if is_excused and game and moves_made(game) == moves_made(view) + 1:
                return game
            raise errors.from_problem(error) if error else bad_answer("a move was not made once")

        return await self._state.retry(BATCH, attempt)

    async def _send_batch(self, moves: list[object]) -> list[MoveResult]:
        results = (await self._call(BATCH, BatchResults, "", "", {"moves": moves}))["results"]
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
