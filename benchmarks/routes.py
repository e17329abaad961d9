"""Each route's time, at one size and at ten times that, by plain HTTP and through both clients.

The size is the hands that a match has played, or a tenth of the entries in a request or an answer.
Every call has a game of its own, so none is answered from a cache that the last one filled.
"""

import http.client
import json
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks.driver import Json
from benchmarks.rig import rig
from sevens_client import Sevens

SIZES = 5, 50
KEY = "key"


@dataclass
class Call:
    """One request, as HTTP and as a call of a client."""

    request: str
    body: Json | None
    name: str
    args: Sequence[Any] = ()
    options: Json = field(default_factory=dict)
    game: tuple[str, str] | None = None
    """The id and the token of the handle that it is called on, if not on the client itself."""
    moves: list[tuple[str, str, str]] | None = None


class Http:
    """The standard library's client, which also sets up each call."""

    def __init__(self, port: int) -> None:
        self._connection = http.client.HTTPConnection("127.0.0.1", port)

    def send(self, request: str, body: Json | None = None, token: str = "") -> bytes:
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        content = None if body is None else json.dumps(body).encode()
        self._connection.request(*request.split(), content, headers | {"X-API-Key": KEY})
        answer = (response := self._connection.getresponse()).read()
        if response.status >= 300:
            raise RuntimeError(f"The server refused {request}: {answer.decode()}")
        return answer

    def post(self, path: str, body: Json, token: str = "") -> Json:
        answer: Json = json.loads(self.send(f"POST {path}", body, token))
        return answer

    def hands(self, count: int) -> list[Json]:
        return self.post("/v1/bulk/games", {"games": [{"auto_deal": True}] * count})["results"]

    def match(self, hands: int, *, finished: bool = False) -> tuple[Json, str]:
        """A match with its host's token. Unless it is finished, people play its last few turns."""
        created = self.post("/v1/games", match_of(hands))
        if not finished:
            fork = {"at_version": created["game"]["version"] - 12, "seats": [{}] * 4}
            path = f"/v1/games/{created['game']['id']}/fork"
            created = self.post(path, fork, created["host_token"])
        return created["game"], created["host_token"]


def match_of(hands: int) -> Json:
    rules = {"hands_to_play": hands, "leftover_points": "pips"}
    return {"rules": rules, "auto_deal": True, "seats": [{"bot": "random"}] * 4}


def first_legal(view: Json) -> str:
    return next(iter(view["legal_moves"]["cards"]), "pass")


def on_a_match(
    request: str, name: str, *args: Any, finished: bool = False, **body: Any
) -> Callable[[Http, int], Call]:
    def call(server: Http, size: int) -> Call:
        view, token = server.match(size, finished=finished)
        line = request.replace("…", f"/v1/games/{view['id']}")
        if name == "update_seat":
            return Call(line, body, name, [*args, body], {}, (view["id"], token))
        has_body = request.startswith("POST")
        return Call(line, body if has_body else None, name, [*args], body, (view["id"], token))

    return call


def move(server: Http, size: int) -> Call:
    view, token = server.match(size)
    chosen = first_legal(view)
    route, body = ("pass", {}) if chosen == "pass" else ("play", {"card": chosen})
    request = f"POST /v1/games/{view['id']}/{route}"
    return Call(request, body, "move", [chosen], game=(view["id"], token))


def tokens(server: Http, size: int) -> Call:
    game_id = server.match(size)[0]["id"]
    return Call(f"GET /v1/games/{game_id}/tokens", None, "get_tokens", [game_id])


def create(server: Http, size: int) -> Call:
    return Call("POST /v1/games", match_of(size), "create_game", options=match_of(size))


def create_many(server: Http, size: int) -> Call:
    games = [{"auto_deal": True}] * 10 * size
    return Call("POST /v1/bulk/games", {"games": games}, "create_games", [games])


def move_many(server: Http, size: int) -> Call:
    created = server.hands(10 * size)
    moves = [
        (each["game"]["id"], each["host_token"], first_legal(each["game"])) for each in created
    ]
    entries = [
        {"game_id": game_id, "token": token, "move": chosen, "expected_version": 1}
        for game_id, token, chosen in moves
    ]
    return Call("POST /v1/moves", {"moves": entries}, "make_moves", moves=moves)


def records(server: Http, size: int) -> Call:
    created = server.post("/v1/bulk/games", {"games": [match_of(1)] * 10 * size})["results"]
    ids = [each["game"]["id"] for each in created]
    return Call("POST /v1/bulk/records", {"game_ids": ids}, "get_records", [ids])


def list_games(server: Http, size: int) -> Call:
    tag = {"tag": str(time.time_ns())}
    server.post("/v1/bulk/games", {"games": [tag] * 4 * size})
    return Call(f"GET /v1/games?limit=200&tag={tag['tag']}", None, "list_games", options=tag)


ROUTES: dict[str, Callable[[Http, int], Call]] = {
    "view": on_a_match("GET …", "view"),
    "text": on_a_match("GET …/text", "text"),
    "legal moves": on_a_match("GET …/legal-moves", "legal_moves"),
    "hint": on_a_match("GET …/hint", "hint"),
    "tokens": tokens,
    "play or pass": move,
    "change a seat": on_a_match("PATCH …/seats/0", "update_seat", 0, away=True),
    "resign": on_a_match("POST …/resign", "resign", seat=0),
    "rematch, which bots play": on_a_match("POST …/rematch", "rematch", finished=True),
    "delete": on_a_match("DELETE …", "delete"),
    "create, and bots play": create,
    "all events": on_a_match("GET …/stream", "stream", finished=True),
    "record": on_a_match("GET …/record", "record", finished=True),
    "fork": on_a_match("POST …/fork", "fork"),
    "list": list_games,
    "many games": create_many,
    "many moves": move_many,
    "many records": records,
}


def time_python(sevens: Sevens, call: Call) -> float:
    target = sevens.game(*call.game) if call.game else sevens
    args, options = call.args, call.options
    if call.moves:
        args = [{sevens.game(game_id, token): chosen for game_id, token, chosen in call.moves}]
    elif call.name == "update_seat":
        *args, options = args
    started = time.perf_counter()
    result = getattr(target, call.name)(*args, **options)
    if isinstance(result, Iterator):
        list(result)
    return time.perf_counter() - started


def routes(seconds: float, rounds: int) -> None:
    with rig(apps=f"app.keys = ['{KEY}']", rate_limit="1000000/second") as ours:
        server, sevens = Http(ours.server.port), Sevens(ours.server.url, api_key=KEY)
        command = ["node", Path(__file__).with_suffix(".mjs"), ours.server.url, KEY]
        with subprocess.Popen(command, stdin=-1, stdout=-1, text=True, bufsize=1) as node:

            def time_http(call: Call) -> float:
                started = time.perf_counter()
                server.send(call.request, call.body, call.game[1] if call.game else "")
                return time.perf_counter() - started

            def time_typescript(call: Call) -> float:
                assert node.stdout
                print(json.dumps(vars(call)), file=node.stdin)
                return float(node.stdout.readline())

            timers = time_http, lambda call: time_python(sevens, call), time_typescript
            print(
                f"{'Milliseconds, small and large':<30}{'HTTP':>16}{'Python':>16}{'TypeScript':>16}"
            )
            for name, prepare in ROUTES.items():
                times = [
                    median(timer(prepare(server, size)) for _ in range(min(rounds, 5)))
                    for timer in timers
                    for size in SIZES
                ]
                print(f"{name:<30}" + "".join(f"{1000 * each:8.1f}" for each in times), flush=True)


PARTS = (routes,)
