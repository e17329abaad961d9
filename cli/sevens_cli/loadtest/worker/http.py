"""The load test's requests. They are retried with idempotency keys, and each is timed."""

import asyncio
import os
import ssl
from contextlib import suppress
from itertools import count, zip_longest
from time import perf_counter
from typing import Any, TypeVar
from uuid import uuid4

import aiohttp
import msgspec
from click import ClickException

from sevens_cli.loadtest.access import extra_headers, proxy_for
from sevens_cli.loadtest.worker.run_state import NO_ANSWER, Failure, RunState
from sevens_engine import GameView, Record

T = TypeVar("T")

LONGEST_WAIT_SECONDS = 20
"""Many load balancers end a request at 30."""
GAME = "/v1/games/{game_id}"
BATCH, RECORD = "POST /v1/moves", f"GET {GAME}/record"
HEADERS = {
    "User-Agent": "sevens-loadtest",
    "Content-Type": "application/json",
    "Accept-Encoding": "identity",
}


class Problem(msgspec.Struct):
    """The API's error object."""

    status: int
    code: str
    detail: str


class Created(msgspec.Struct):
    game: GameView
    host_token: str
    seat_tokens: list[str | None]


class Answer(msgspec.Struct):
    """A result in a batch, or a socket's message."""

    id: str | None = None
    game: GameView | None = None
    error: Problem | None = None


class BatchResults(msgspec.Struct):
    results: list[Answer]


class HttpClient:
    """One client, on its own connection, so that it stays with the instance that it reached.

    With `sent_at`, the time of the move that followed each version of the game, reads and moves
    are long polls. One is timed from the move that ended its wait, so that no turn is latency.
    """

    def __init__(self, state: RunState, sent_at: dict[int, float] | None = None) -> None:
        self._state, self._sent_at, self._url = state, sent_at, state.options.url.rstrip("/")
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(keepalive_timeout=3600, ttl_dns_cache=0),
            headers=HEADERS | extra_headers(),
            proxy=proxy_for(self._url),
            cookie_jar=aiohttp.DummyCookieJar(),
            timeout=aiohttp.ClientTimeout(),
        )
        self.close = self._session.close

    async def connect(self, game_id: str, token: str) -> None:
        """Open the connection, if possible. If not, the first request meets the failure."""
        with suppress(Failure):
            await self.fetch("GET /healthz", object, self._state.options.timeout)

    async def create(self, body: object) -> Created:
        key = {"X-API-Key": self._state.api_key} if self._state.api_key else {}
        headers = {"Idempotency-Key": str(uuid4())} | key
        return await self._call("POST /v1/games", Created, body, headers)

    async def wait_for_turn(self, game_id: str, token: str) -> GameView:
        return await self._call(f"GET {GAME}?wait", GameView, None, _bearer(token), game_id)

    async def move(self, token: str, view: GameView, move: str) -> GameView:
        action, body = move_request(view, move)
        route = f"POST {GAME}/{action}{'' if self._sent_at is None else '?wait'}"
        headers = _bearer(token) | {"Idempotency-Key": str(uuid4())}
        return await self._call(route, GameView, body, headers, view["id"])

    async def watch(self, game_id: str, after: int) -> GameView:
        """A spectator's view, once its version is past `after` or the wait is over."""
        return await self._call(f"GET {GAME}?after&wait", GameView, None, {}, game_id, after)

    async def record(self, game_id: str, token: str) -> Record:
        return await self._call(RECORD, Record, None, _bearer(token), game_id)

    async def send(
        self, route: str, shape: Any, body: object, headers: Any, game_id: str = "", after: int = 0
    ) -> Any:
        """One counted try at a request, whose answer has this shape. Raises `Failure`."""
        timeout, since = self._state.options.timeout, perf_counter()
        wait = min(timeout, LONGEST_WAIT_SECONDS) if route.endswith("wait") else 0
        target = route.replace("after", f"after={after}").replace("wait", f"wait={wait}")
        target = target.format(game_id=game_id)
        try:
            answer, response = await self.fetch(target, shape, timeout + wait, body, headers)
        except Failure as failure:
            self._state.count_failure(route, failure)
            raise
        if wait and self._sent_at is not None:
            timed_out = answer["version"] <= after if after else not can_act(answer)
            moved_at = self._sent_at.get(after or max(self._sent_at, default=0), 0)
            since = 0 if timed_out else max(since, moved_at)
        self._state.count_request(route, since, response.content_length or 0)
        return answer

    async def fetch(
        self, target: str, shape: Any, seconds: float, body: object = None, headers: Any = None
    ) -> tuple[Any, aiohttp.ClientResponse]:
        """The answer to a target such as `GET /readyz`. Raises `Failure`."""
        (method, path), data = target.split(), body and msgspec.json.encode(body)
        try:
            async with asyncio.timeout(seconds):
                response = await self._session.request(
                    method, self._url + path, data=data, headers=headers, allow_redirects=False
                )
                content = await response.read()
        except (OSError, aiohttp.ClientError) as error:
            raise no_answer(error, seconds) from None
        if response.status >= 300:
            raise refusal(response.status, content, response.headers.get("Retry-After", ""))
        return decode(content, shape), response

    async def _call(self, route: str, shape: type[T], *request: Any) -> T:
        answer: T = await self._state.retry(lambda: self.send(route, shape, *request))
        return answer


class MoveBatcher:
    """Sends some tables' moves together, one request at a time, with whatever moves are ready."""

    def __init__(self, state: RunState) -> None:
        self._state, self._client = state, HttpClient(state)
        self._ready: asyncio.Queue[tuple[object, asyncio.Future[Any]]] = asyncio.Queue()
        self._sending = asyncio.create_task(self._send_batches())

    async def close(self) -> None:
        self._sending.cancel()
        await self._client.close()

    async def move(self, token: str, view: GameView, move: str) -> GameView:
        """Make a move in the next batch, and wait for the game that follows."""
        game_id, version = view["id"], view["version"]
        entry = {"game_id": game_id, "token": token, "move": move, "expected_version": version}
        tries = count()
        return await self._state.retry(lambda: self._try(entry, is_repeat=next(tries) > 0))

    async def _try(self, entry: object, is_repeat: bool) -> GameView:
        self._ready.put_nowait((entry, future := asyncio.Future[Answer | Failure]()))
        if isinstance(result := await future, Failure):
            raise result
        error = result.error
        # A batch has no idempotency key. A stale repeat shows that the first try was applied.
        if result.game and (not error or (is_repeat and error.code == "stale_version")):
            return result.game
        error = error or Problem(200, "bad_answer", "A move of a batch got no result.")
        failure = Failure(error.status, error.code, error.detail)
        self._state.counters.count_error(BATCH, failure.code, failure.detail)
        raise failure

    async def _send_batches(self) -> None:
        await self._client.connect("", "")
        while batch := [await self._ready.get()]:
            while len(batch) < self._state.options.batch_size and not self._ready.empty():
                batch.append(self._ready.get_nowait())
            moves, futures = zip(*batch, strict=True)
            try:
                results = (
                    await self._client.send(BATCH, BatchResults, {"moves": moves}, {})
                ).results
            except Failure as failure:
                results = [failure] * len(batch)
            for future, result in zip_longest(futures, results[: len(batch)]):
                if not future.cancelled():
                    future.set_result(result or Answer())
            await asyncio.sleep(0)  # The tables that were answered choose their moves first.


async def check_service(state: RunState) -> str | None:
    """The service's `Server` header. Raises `ClickException` unless the service is ready."""
    client, url = HttpClient(state), state.options.url
    try:
        _, response = await client.fetch("GET /readyz", dict[str, object], state.options.timeout)
    except Failure as failure:
        if failure.status == NO_ANSWER:
            via = " through the proxy" if proxy_for(url) else ""
            raise ClickException(f"Cannot reach {url}{via}. {failure.detail}") from None
        if failure.is_outage:
            raise ClickException(f"The service at {url} is not ready. {failure.detail}") from None
        found = f"its /readyz gave HTTP {failure.status}, and no health report"
        raise ClickException(f"{url} is not the root of a Sevens service: {found}.") from None
    finally:
        await client.close()
    return response.headers.get("Server")


def move_request(view: GameView, move: str) -> tuple[str, dict[str, object]]:
    """`play` or `pass`, and the fields of that request."""
    action, card = ("pass", {}) if move == "pass" else ("play", {"card": move})
    return action, {**card, "expected_version": view["version"]}


def can_act(view: GameView) -> bool:
    """Whether a seat's wait is over, since it is on turn or the game has ended."""
    return view["turn"] in (None, view["you"])


def decode(content: bytes, shape: type[T]) -> T:
    """A success's JSON. Raises `Failure` unless it has this shape."""
    try:
        return msgspec.json.decode(content, type=shape)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise Failure(200, "bad_answer", f"The answer is not the API's: {error}.") from None


def refusal(status: int, content: bytes, retry_after: str = "") -> Failure:
    """The failure for an error response, which may be a proxy's."""
    seconds = int(retry_after[:5]) if retry_after.isdecimal() else 0
    with suppress(Failure):
        problem = decode(content, Problem)
        return Failure(status, problem.code, problem.detail, seconds)
    detail = f"The answer was HTTP {status}, and not one of the API's errors."
    return Failure(status, f"http_{status}", detail, seconds)


def no_answer(error: BaseException, seconds: float | None) -> Failure:
    """The failure for an error of the connection. Its text has no address, which may be secret."""
    if isinstance(error, TimeoutError):
        return Failure(NO_ANSWER, "timeout", f"No answer came in {seconds} s.")
    cause: Any = error.__cause__ if isinstance(error, aiohttp.ClientConnectorError) else error
    if isinstance(cause, ssl.SSLCertVerificationError):
        text = f"Its certificate is not trusted: {cause.verify_message.rstrip('.')}"
    elif isinstance(cause, ssl.SSLError):
        text = f"TLS failed with {cause.reason}"
    elif isinstance(cause, OSError) and cause.errno:
        text = os.strerror(cause.errno) if cause.errno > 0 else str(cause.strerror)
    elif isinstance(cause, aiohttp.ClientHttpProxyError):
        text = f"The proxy answered HTTP {cause.status}"
    else:
        text = f"The connection broke ({type(cause).__name__})"
    return Failure(NO_ANSWER, "connection_failed", f"{text}.")


def _bearer(token: str) -> dict[str, str]:
    return {"Authorization": f"Bearer {token}"}
