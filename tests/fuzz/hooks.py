"""Schemathesis's hooks: hold the tokens of the games that it creates, and note what succeeds."""

import os
import re
from collections import Counter
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import SimpleNamespace

import httpx
import schemathesis
from schemathesis.auths import AuthContext, set_on_case
from schemathesis.core.failures import AcceptedNegativeData
from schemathesis.openapi.checks import IgnoredAuth, RejectedPositiveData

from tests.archive.sites import App
from tests.fuzz.conftest import APP_KEY
from tests.fuzz.other_ways import is_written_another_way

host_tokens = {}
successes = Path(os.environ["SUCCESSES_FILE"])

# With this seed a bot opens, and seat 1 may then play the 6 of diamonds or pass.
PLAYABLE = {"seats": [{"bot": "random"}, {}], "seed": "2", "rules": {"voluntary_passes": 10}}
LEGAL_BODIES = {
    "deal": {},
    "playCard": {"card": "6D"},
    "passTurn": {},
    "forkGame": {},
    "getHint": None,
}
KNOWN_TO_THE_ARCHIVE = {
    "listResults": {"user_id": "north"},
    "getStats": {"user_id": "north"},
    "getLeaderboard": {"name": "spring"},
    "getResult": {},
}
calls = Counter()

# Every default check runs on every operation. Each exception is for one operation and one refusal.
EXCEPTIONS = [
    # The contract refuses fields that contradict each other, and measures metadata in bytes.
    # JSON Schema could say some of that, but only in forms that client generators mangle.
    (
        "createGame",
        RejectedPositiveData,
        "the length of `seats`|dealer: Must be a seat|open or a bot's|every bluff|bytes of UTF-8",
    ),
    ("createGame", RejectedPositiveData, "makes a match on points, so"),
    ("quickMatch", RejectedPositiveData, "makes a match on points, so"),
    ("createGame", RejectedPositiveData, "user_id: Only for a person's seat"),
    ("createGame", RejectedPositiveData, "setup: No seat may be (open|reserved)"),
    ("createGame", RejectedPositiveData, "reserved: Needs the `user_id`"),
    ("createGame", RejectedPositiveData, "Only for a ranked game"),
    ("quickMatch", RejectedPositiveData, "Only for a ranked game|every bluff"),
    # Only the rules of the game can say whether a deal or a move is possible.
    ("createGame", RejectedPositiveData, r'"field":"setup\.(hands|moves\.\d+)"'),
    # A schema cannot limit a whole number's digits, nor refuse 1e300, which has lost them.
    ("createGame", RejectedPositiveData, "seed: Must be text of at most"),
    # As on creation, a seat cannot be both.
    ("updateSeat", RejectedPositiveData, "open or a bot's"),
    ("forkGame", RejectedPositiveData, "open or a bot's"),
    # Who is in each seat depends on the game.
    ("updateSeat", RejectedPositiveData, "(away|user_id): Only for a person's seat"),
    ("updateSeat", RejectedPositiveData, "user_id: Another seat of this game has it"),
    ("updateSeat", RejectedPositiveData, "away: Not for a seat that is reserved"),
    ("resign", RejectedPositiveData, "seat: Only a person can resign"),
    # The host must name a seat of this game, but a seat need not.
    ("resign", RejectedPositiveData, "seat: The host must name the seat"),
    # So do its versions, its number of seats, and whether a hand is in play.
    ("forkGame", RejectedPositiveData, "at_version: This game has versions"),
    ("forkGame", RejectedPositiveData, "seats: Must have an entry for each"),
    ("forkGame", RejectedPositiveData, "open: No seat may be open during a hand"),
    # Which seats exist depends on the game, which the schema cannot know.
    ("getGame", RejectedPositiveData, "as_seat: This game has seats"),
    ("joinGame", RejectedPositiveData, "seat: This game has seats"),
    # JSON Schema cannot ask for one field to be unique across a list.
    ("makeMoves", RejectedPositiveData, "Send one move a game"),
    ("createGame", RejectedPositiveData, "user_id: Another seat of this game has it"),
    # With `uniqueItems`, generators would make the list a set, and lose the order of the results.
    ("getRecords", RejectedPositiveData, "Send each id once"),
    # Each game fails alone, so an invalid one is refused inside a 200.
    ("createGames", AcceptedNegativeData, '"error":{[^{]*"code":"invalid_request"'),
    # The check repeats a successful request with no token, and by then the game is deleted.
    ("deleteGame", IgnoredAuth, "got `404 Not Found`"),
]


@schemathesis.hook
def filter_failure(context, failure, case, response):
    if isinstance(failure, AcceptedNegativeData) and is_written_another_way(case):
        return False
    # The spec asks for a key in ASCII, but callers may rely on any bytes being taken.
    key = str((case.headers or {}).get("Idempotency-Key"))
    if isinstance(failure, AcceptedNegativeData) and not key.isascii():
        return False
    return not any(
        operation_of(case) == operation
        and isinstance(failure, kind)
        and re.search(pattern, f"{failure.message} {response.text}")
        for operation, kind, pattern in EXCEPTIONS
    )


def operation_of(case):
    return case.operation.definition.raw["operationId"]


@schemathesis.auth(refresh_interval=None)
class HostToken:
    """A token that came by an OpenAPI link would fail `ignored_auth` falsely."""

    def get(self, case, context):
        return host_tokens.get(str((case.path_parameters or {}).get("game_id")))

    def set(self, case, data, context):
        case.headers["Authorization"] = f"Bearer {data}"


@schemathesis.hook
def after_call(context, case, response):
    if response.status_code in (200, 201, 204) and response.request.method != "OPTIONS":
        operation = operation_of(case)
        if operation in ("createGame", "forkGame"):
            host_tokens[response.json()["game"]["id"]] = response.json()["host_token"]
        with successes.open("a") as file:
            print(case.meta.phase.name.value if case.meta else "probe", operation, file=file)


@schemathesis.hook
def before_load_schema(context, raw_schema):
    """Give the spec's links their bodies, which openapi-generator would refuse in the spec."""
    operations = (each for path in raw_schema["paths"].values() for each in path.values())
    responses = (
        r for each in operations if "responses" in each for r in each["responses"].values()
    )
    for links in (response["links"] for response in responses if "links" in response):
        game = links["deal"]["parameters"]["game_id"].removesuffix("/id")
        version = {"expected_version": f"{game}/version"}
        move = version | {"seat": f"{game}/turn"}
        links["deal"]["requestBody"] = version | {"hands": None}
        links["passTurn"]["requestBody"] = move
        links["playCard"]["requestBody"] = move | {"card": f"{game}/legal_moves/cards/0"}


@schemathesis.hook
def map_case(context, case):
    """A forced pass is many right guesses away. Where no rules were drawn, allow one by choice."""
    is_valid_create = operation_of(case) == "createGame" and case.meta.generation.mode.is_positive
    if is_valid_create and isinstance(case.body, dict) and not case.body.get("auto_pass"):
        case.body = {"rules": {"voluntary_passes": 3}} | case.body
    return case


@schemathesis.hook
def before_call(context, case, kwargs):
    """Steer moves if asked to, and cut short the waits and streams that would stall a run."""
    if os.environ["STEER_MOVES"] and operation_of(case) in LEGAL_BODIES:
        steer(case)
    if operation_of(case) in KNOWN_TO_THE_ARCHIVE and case.meta:
        steer_to_results(case)
    with suppress(KeyError, TypeError, ValueError):
        if 0.01 < float(case.query["wait"]) <= 30:
            case.query["wait"] = 0.01
    game_id = str((case.path_parameters or {}).get("game_id"))
    if case.path.endswith("/stream") and re.fullmatch("[0-9A-Za-z]{22}", game_id):
        finish(f"{case.operation.base_url}/v1/games/{game_id}")


def steer(case):
    """Send an operation's first case, and every third after it, to a game where it is legal."""
    operation = operation_of(case)
    calls[operation] += 1
    if calls[operation] % 3 != 1:
        return
    with httpx.Client(base_url=case.operation.base_url, trust_env=False, verify=False) as client:
        body = PLAYABLE | {"auto_deal": operation != "deal"}
        created = client.post("/v1/games", json=body, headers={"X-API-Key": APP_KEY}).json()
    game_id = case.path_parameters["game_id"] = created["game"]["id"]
    host_tokens[game_id] = created["host_token"]
    set_on_case(case, AuthContext(case.operation, app=None), auth_storage=None)
    if (body := LEGAL_BODIES[operation]) is not None:
        case.body, case.media_type = dict(body), "application/json"


def steer_to_results(case):
    """Ask every other valid case for something that the archive has."""
    operation = operation_of(case)
    calls[operation] += case.meta.generation.mode.is_positive
    if case.meta.generation.mode.is_positive and calls[operation] % 2:
        if operation == "getResult":
            case.path_parameters["game_id"] = archived_game(case.operation.base_url)
        else:
            archived_game(case.operation.base_url)
            case.query.update(KNOWN_TO_THE_ARCHIVE[operation])


@cache
def archived_game(url):
    with App(SimpleNamespace(url=url), APP_KEY) as app:
        return app.archived(app.win("north", "south", leaderboard="spring"))["result"]["game_id"]


def finish(url):
    """Give every seat to a bot, and deal until the game is over."""
    with httpx.Client(headers={"X-API-Key": APP_KEY}, trust_env=False, verify=False) as host:
        # Schemathesis also takes ids from lists and quick matches, which show no host's token.
        if not (token := host.get(f"{url}/tokens").json().get("host_token")):
            return
        host.headers["Authorization"] = f"Bearer {token}"
        for seat in range(len(host.get(url).json().get("seats", ()))):
            host.patch(f"{url}/seats/{seat}", json={"bot": "random"})
        while host.post(f"{url}/deal").is_success:
            pass
