"""Players who keep on through faults, and note exactly what the service acknowledged.

They share one event loop and aiohttp's client, which costs a fraction of the CPU that httpx does.
"""

import asyncio
import random
import time
from collections import Counter
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from typing import NamedTuple
from uuid import uuid4

import aiohttp
from msgspec import json

from sevens_engine import replay
from tests.harness.api import Caller, validator

PATIENCE = 60
STRANDED_AFTER = 20
"""Under the 30 s of a wait, so that a waiter whom nothing woke is caught, and over any outage."""
NO_ANSWER = (aiohttp.ClientConnectionError, aiohttp.ClientPayloadError)

# Passes are nearly always legal here, so a move made twice would not be hidden by a refusal.
OPTIONS = {"auto_deal": True, "rules": {"voluntary_passes": 3}}


class Answer(NamedTuple):
    status: int
    body: dict

    def ok(self):
        assert self.status < 300, self.body
        return self.body


@dataclass
class History:
    """One game, as its players know it."""

    host: Caller
    acknowledged: list = field(default_factory=list)
    """Each move that was answered with a success, after its place in the hand."""
    in_doubt: int = 0
    """Moves with no key that got no clear answer, each of which may have been applied once."""

    def check(self):
        self.compare(self.host.view(), self.host.events(), self.host.record())

    def compare(self, view, events, record):
        assert [event["seq"] for event in events] == list(range(1, len(events) + 1))
        moves = [e["card"] or "pass" for e in events if e["type"] in ("played", "passed")]
        assert moves == record["hands"][0]["moves"] == view["moves"]
        assert replay(record).winner == events[-1]["seat"]

        places = [place for place, _ in self.acknowledged]
        assert len(set(places)) == len(places), "two moves were acknowledged for one turn"
        assert all(moves[place] == move for place, move in self.acknowledged), "a move was lost"
        assert len(moves) <= len(places) + self.in_doubt, "a move was doubled"


class Tables:
    """Each of `WAYS` plays one whole game, through any of the instances at `urls`."""

    WAYS = ("racing", "careless", "batched", "polled", "streamed", "hosted", "seated")

    def __init__(self, session, urls, seed, batch_size):
        self.session, self.urls, self.chance = session, urls, random.Random(seed)
        self.batch_size = batch_size
        self.histories = []
        self.moves = Counter()
        """Those acknowledged, by how they were sent."""
        self.failures = Counter()
        self.slowest_503 = 0

    async def check(self):
        """Hold every game's stored history to what was acknowledged."""
        for history in self.histories:
            view, page, record = await asyncio.gather(
                self.look(history),
                self.look(history, "/events?limit=1000"),
                self.look(history, "/record"),
            )
            history.compare(view, page["events"], record)

    async def racing(self):
        """Two callers try to make every move."""
        history = await self.create()

        async def race():
            view = await self.look(history)
            while view["status"] == "playing":
                view = await self.move_safely(history, view)

        await asyncio.gather(race(), race())

    async def careless(self):
        """No key and no version: only the service stands between a move and its double."""
        history = await self.create()
        view = await self.look(history)
        while view["status"] == "playing":
            kind, body = request_for(move := self.any_move(view))
            answer = await self.attempt(f"{history.host.path}/{kind}", history.host.token, body)
            if answer and answer.status == 200:
                view = answer.body
                self.acknowledge(history, len(view["moves"]) - 1, move, "HTTP")
            else:
                # A move in doubt may land late, and the next then be refused.
                assert not answer or (answer.status == 409 and history.in_doubt), answer
                history.in_doubt += not answer
                view = await self.look(history)

    async def batched(self):
        histories = [await self.create() for _ in range(self.batch_size)]
        playing = [(history, await self.look(history)) for history in histories]
        while playing:
            moves = [
                {
                    "game_id": history.host.id,
                    "token": history.host.token,
                    "move": self.any_move(view),
                }
                | {"expected_version": view["version"]}
                for history, view in playing
            ]
            results = (await self.insist("/v1/moves", body={"moves": moves})).ok()["results"]
            going_on = []
            for (history, view), entry, result in zip(playing, moves, results, strict=True):
                if result["error"] is None:
                    self.acknowledge(history, len(view["moves"]), entry["move"], "batch")
                elif result["error"]["code"] == "stale_version":
                    history.in_doubt += 1
                else:
                    await self.note_failure(result["error"]["code"])
                if (view := result["game"] or view)["status"] == "playing":
                    going_on.append((history, view))
            playing = going_on

    async def polled(self):
        async def versions(history):
            view = {"version": 0, "status": "waiting"}
            while view["status"] != "finished":
                view = await self.look(history, f"?wait=30&after={view['version']}")
                yield view["version"]

        await self.in_step_with(versions)

    async def streamed(self):
        async def versions(history):
            last = 0
            while True:
                url = f"{self.chance.choice(self.urls)}{history.host.path}/stream"
                headers = {"Last-Event-ID": str(last)}
                with suppress(*NO_ANSWER):
                    async with self.session.get(url, headers=headers) as stream:
                        async for line in stream.content:
                            if line.startswith(b"data: "):
                                event, last = json.decode(line[6:]), last + 1
                                assert event["seq"] == last, "the stream has a gap or a repeat"
                                yield last
                                if event["type"] == "game_ended":
                                    return
                await asyncio.sleep(0.1)

        await self.in_step_with(versions)

    async def hosted(self):
        """The host makes every move over a socket."""
        history = await self.create()
        await SocketPlayer(self, history, history.host.token).play()

    async def seated(self):
        """Each seat has a socket, and moves when it hears that it is on turn."""
        history = await self.create()
        await asyncio.gather(
            *(SocketPlayer(self, history, t).play() for t in history.host.seat_tokens)
        )

    async def in_step_with(self, versions):
        """Make no move until a waiter has heard of the last, so no lost wake-up is covered up."""
        history, heard = await self.create(), asyncio.Queue()

        async def listen():
            async for version in versions(history):
                heard.put_nowait(version)

        async def play():
            view, version = await self.look(history), 0
            while view["status"] == "playing":
                view = await self.move_safely(history, view)
                async with failing_after(STRANDED_AFTER, "a waiter was stranded"):
                    while version < view["version"]:
                        version = await heard.get()

        await asyncio.gather(listen(), play())

    async def attempt(self, path, token=None, body=None, key=None):
        """One request to any instance: a POST if it has a body. None, if it met a fault."""
        headers = {"Authorization": token and f"Bearer {token}", "Idempotency-Key": key}
        headers = {name: value for name, value in headers.items() if value}
        method, data = ("GET", None) if body is None else ("POST", json.encode(body))
        url, started = self.chance.choice(self.urls) + path, time.monotonic()
        try:
            async with self.session.request(method, url, data=data, headers=headers) as response:
                answer = Answer(response.status, json.decode(await response.read()))
        except NO_ANSWER:
            return await self.note_failure("no answer")
        if answer.status != 503:
            return answer
        assert response.headers["Retry-After"]
        validator("#/components/schemas/Problem").validate(answer.body)
        if "wait=" not in path:
            self.slowest_503 = max(self.slowest_503, time.monotonic() - started)
        return await self.note_failure(answer.body["code"])

    async def note_failure(self, code):
        assert code in ("no answer", "storage_unavailable", "storage_full"), code
        self.failures[code] += 1
        await asyncio.sleep(0.1)

    async def insist(self, *request, **options):
        give_up = time.monotonic() + PATIENCE
        while not (answer := await self.attempt(*request, **options)):
            assert time.monotonic() < give_up, "the service did not recover"
        return answer

    async def create(self):
        made = (await self.insist("/v1/games", body=OPTIONS, key=str(uuid4()))).ok()
        host = Caller(None, made["game"]["id"], made["host_token"], made["seat_tokens"])
        self.histories.append(History(host))
        return self.histories[-1]

    async def look(self, history, route=""):
        return (await self.insist(f"{history.host.path}{route}", history.host.token)).ok()

    def any_move(self, view):
        legal = view["legal_moves"]
        return self.chance.choice(legal["cards"] + ["pass"] * legal["can_pass"])

    def acknowledge(self, history, place, move, sent_by):
        history.acknowledged.append((place, move))
        self.moves[sent_by] += 1

    async def move_safely(self, history, view):
        """As the clients do: with a key and a version, until there is a clear answer."""
        kind, body = request_for(move := self.any_move(view), expected_version=view["version"])
        path = f"{history.host.path}/{kind}"
        answer = await self.insist(path, history.host.token, body, key=str(uuid4()))
        if answer.status != 200:
            assert answer.body["code"] == "stale_version", f"not stale_version, but {answer}"
            return await self.look(history)
        self.acknowledge(history, len(view["moves"]), move, "HTTP")
        return answer.body


class SocketPlayer:
    """The holder of one token. It connects again, and sends an unanswered move under its old id."""

    def __init__(self, tables, history, token):
        self.tables, self.history, self.token = tables, history, token
        self.view, self.last_seq, self.unanswered = None, 0, None
        self.heard_at = time.monotonic()

    async def play(self):
        while not self.is_done():
            assert time.monotonic() < self.heard_at + PATIENCE, "the socket did not recover"
            url = f"{self.tables.chance.choice(self.tables.urls)}{self.history.host.path}/socket"
            with suppress(*NO_ANSWER):
                async with self.tables.session.ws_connect(url) as socket:
                    await self.converse(socket)
            if not self.is_done():
                await self.tables.note_failure("no answer")

    def is_done(self):
        has_ended = self.view and self.view["status"] == "finished"
        return has_ended and self.last_seq >= self.view["version"] and not self.unanswered

    async def converse(self, socket):
        await socket.send_json({"type": "hello", "token": self.token, "after": self.last_seq})
        version, is_sent = 0, False
        while not self.is_done() and (message := await self.receive(socket)):
            if message["type"] == "error":
                await self.tables.note_failure(message["error"]["code"])
                is_sent = False
            else:
                assert message["game"]["version"] >= version, "a version went down"
                self.take_in(message)
                version, is_sent = self.view["version"], is_sent and not message["id"]
            if not is_sent and version and (request := self.next_request()):
                await socket.send_json(request)
                is_sent = True

    async def receive(self, socket):
        """The next message, or None at a close after which a client should connect again."""
        while True:
            is_behind = self.view and len(self.view["moves"]) < len(self.history.acknowledged)
            try:
                kind, data, _ = await socket.receive(STRANDED_AFTER)
            except TimeoutError:
                assert not is_behind, "a socket was stranded"
                assert not self.unanswered, "a request had no answer"
                continue
            if kind is aiohttp.WSMsgType.TEXT:
                return json.decode(data)
            assert kind is not aiohttp.WSMsgType.CLOSE or data in (1012, 1013), data
            return None

    def take_in(self, message):
        self.view, self.heard_at = message["game"], time.monotonic()
        for event in message["events"]:
            self.last_seq += 1
            assert event["seq"] == self.last_seq, "the socket's events have a gap or a repeat"
        if message["id"]:
            request, place, move = self.unanswered
            assert message["id"] == request["id"]
            self.tables.acknowledge(self.history, place, move, "socket")
            self.unanswered = None

    def next_request(self):
        view = self.view
        is_on_turn = view["you"] in (None, view["turn"])
        if not self.unanswered and view["status"] == "playing" and is_on_turn:
            move = self.tables.any_move(view)
            # With no version, only the id keeps a move that is sent twice from being made twice.
            kind, body = request_for(move, id=str(uuid4()))
            self.unanswered = body | {"type": kind}, len(view["moves"]), move
        return self.unanswered and self.unanswered[0]


def request_for(move, **body):
    """The route, which is also the socket message's type, and the body."""
    return ("pass", body) if move == "pass" else ("play", body | {"card": move})


@asynccontextmanager
async def failing_after(seconds, reason):
    try:
        async with asyncio.timeout(seconds):
            yield
    except TimeoutError:
        raise AssertionError(reason) from None
