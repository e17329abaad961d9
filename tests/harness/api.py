"""A plain HTTP caller that holds every answer to the committed OpenAPI document."""

import json
import re
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import httpx
import jsonschema_rs

from tests.harness.processes import ROOT, eventually

SPEC = json.loads((ROOT / "openapi/openapi.json").read_text(encoding="utf-8"))


def _closed(part):
    """The document lets answers gain fields. Ours must have no field that it does not list."""
    if isinstance(part, list):
        return [_closed(item) for item in part]
    if not isinstance(part, dict):
        return part
    closed = {key: _closed(value) for key, value in part.items()}
    return closed | {"additionalProperties": False} if "properties" in part else closed


@cache
def validator(reference):
    schema = {"$ref": reference, "components": _closed(SPEC["components"])}
    return jsonschema_rs.Draft202012Validator(schema, validate_formats=True)


def check_against_spec(response):
    request = response.request
    for template, operations in SPEC["paths"].items():
        matches = re.fullmatch(re.sub(r"\{\w+\}", "[^/]+", template), request.url.path)
        if matches and (operation := operations.get(request.method.lower())):
            break
    else:
        return
    documented = operation["responses"][str(response.status_code)]
    media_type = response.headers.get("content-type", "").partition(";")[0]
    if "content" not in documented:
        assert not response.read()
    elif reference := documented["content"][media_type]["schema"].get("$ref"):
        response.read()
        validator(reference).validate(response.json())
        if response.is_error:
            assert f"`{response.json()['code']}`" in documented["description"]
            assert response.json()["status"] == response.status_code


def ok(response):
    """The body of an answer that must be a success."""
    assert response.is_success, response.text
    return response.json()


def code(response):
    """The code of an answer that must be an error."""
    assert response.is_error, response.text
    return response.json()["code"]


def first_legal(view):
    return next(iter(view["legal_moves"]["cards"]), "pass")


def batch_entry(caller, move, version):
    return {"game_id": caller.id, "token": caller.token, "move": move, "expected_version": version}


def events_in(stream):
    """The events of a server-sent stream, each checked against its id and its schema."""
    event_id = None
    for line in stream.iter_lines():
        if line.startswith("id: "):
            event_id = int(line[4:])
        elif line.startswith("data: "):
            event = json.loads(line[6:])
            validator("#/components/schemas/Event").validate(event)
            assert event["seq"] == event_id
            yield event


class Api(httpx.Client):
    """A client of one server. `checked=False` is for a release, which has its own document."""

    def __init__(self, url, *, checked=True, **options):
        super().__init__(
            base_url=url,
            timeout=40,
            trust_env=False,
            verify=False,  # Loading certificates is slow, and nothing here uses TLS.
            limits=httpx.Limits(max_connections=None, keepalive_expiry=5),
            event_hooks={"response": [check_against_spec] if checked else []},
            **options,
        )

    def create(self, key=None, **options):
        """A new game, as its host."""
        headers = {"Idempotency-Key": key} if key else {}
        return self.host_of(ok(self.post("/v1/games", json=options, headers=headers)))

    def host_of(self, created):
        return Caller(self, created["game"]["id"], created["host_token"], created["seat_tokens"])

    def metric(self, name):
        return float(re.search(rf"^{re.escape(name)} (\S+)$", self.get("/metrics").text, re.M)[1])


class Caller:
    """Someone at one game, with a token or none. Writes return the response, reads its body."""

    def __init__(self, api, game_id, token=None, seat_tokens=()):
        self.api, self.id, self.token, self.seat_tokens = api, game_id, token, seat_tokens
        self.path = f"/v1/games/{game_id}"

    def holding(self, token):
        return Caller(self.api, self.id, token)

    def seat(self, seat):
        return self.holding(self.seat_tokens[seat])

    def spectator(self):
        return self.holding(None)

    def through(self, api):
        return Caller(api, self.id, self.token, self.seat_tokens)

    def headers(self, key=None):
        headers = {"Authorization": f"Bearer {self.token}"} if self.token else {}
        return headers | ({"Idempotency-Key": key} if key else {})

    def get(self, route="", **query):
        return self.api.get(self.path + route, params=query, headers=self.headers())

    def send(self, route, method="POST", key=None, wait=None, **body):
        query = {} if wait is None else {"wait": wait}
        return self.api.request(
            method, self.path + route, params=query, json=body, headers=self.headers(key)
        )

    def view(self, **query):
        return ok(self.get(**query))

    def events(self):
        events, more = [], True
        while more:
            page = ok(self.get("/events", after=len(events), limit=1000))
            events += page["events"]
            more = page["has_more"]
        return events

    def record(self):
        return ok(self.get("/record"))

    def stream(self, headers=None, **query):
        headers = self.headers() | (headers or {})
        return self.api.stream("GET", f"{self.path}/stream", params=query, headers=headers)

    def deal(self, **body):
        return self.send("/deal", **body)

    def move(self, move, **body):
        return (
            self.send("/pass", **body) if move == "pass" else self.send("/play", card=move, **body)
        )

    def join(self, **body):
        return self.send("/join", **body)

    def change_seat(self, seat, **body):
        return self.send(f"/seats/{seat}", "PATCH", **body)

    def rematch(self, **body):
        return self.send("/rematch", **body)

    def resign(self, **body):
        return self.send("/resign", **body)

    def text(self):
        return self.get("/text").text

    def delete(self):
        return self.api.delete(self.path, headers=self.headers())

    def play_hand(self):
        """As the host, deal if need be and play the hand out."""
        view = self.view()
        if view["status"] != "playing":
            view = ok(self.deal())
        number = view["hand_number"]
        while view["status"] == "playing" and view["hand_number"] == number:
            view = ok(self.move(first_legal(view)))
        return view


def parked(api, request):
    """Make a request on a thread, and return its future once the server is holding it."""

    def arrivals():
        return api.metric("sevens_waits_total")

    before, pool = arrivals(), ThreadPoolExecutor(1)
    future = pool.submit(request)
    pool.shutdown(wait=False)
    eventually(lambda: future.done() or arrivals() > before)
    assert not future.done(), future.result()
    return future
