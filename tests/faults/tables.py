"""Players who keep on through faults, and note exactly what the service acknowledged."""

import itertools
import random
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from uuid import uuid4

import httpx

from sevens_engine import replay
from tests.harness.api import batch_entry, code, events_in, ok

PATIENCE = 60
STRANDED_AFTER = 20
"""Under the 30 s of a wait, so that a waiter whom nothing woke is caught, and over any outage."""

# Passes are nearly always legal here, so a move made twice would not be hidden by a refusal.
OPTIONS = {"auto_deal": True, "rules": {"voluntary_passes": 3}}


@dataclass
class History:
    host: object
    acknowledged: list = field(default_factory=list)
    """Each move that was answered with a success, after its place in the hand."""
    in_doubt: int = 0
    """Moves with no key that got no clear answer, each of which may have been applied once."""

    def check(self):
        events, record = self.host.events(), self.host.record()
        assert [event["seq"] for event in events] == list(range(1, len(events) + 1))
        moves = [e["card"] or "pass" for e in events if e["type"] in ("played", "passed")]
        assert moves == record["hands"][0]["moves"] == self.host.view()["moves"]
        assert replay(record).winner == events[-1]["seat"]

        places = [place for place, _ in self.acknowledged]
        assert len(set(places)) == len(places), "two moves were acknowledged for one turn"
        assert all(moves[place] == move for place, move in self.acknowledged), "a move was lost"
        assert len(moves) <= len(places) + self.in_doubt, "a move was doubled"


class Tables:
    """Each method plays one whole game, in its own way."""

    def __init__(self, apis, seed):
        self.apis, self.chance = apis, random.Random(seed)
        self.histories = []
        self.failures = Counter()
        self.slowest_503 = 0

    def moves(self):
        return sum(len(history.acknowledged) for history in self.histories)

    def attempt(self, send, waits=False):
        """One request to either instance. Nothing, if it met a fault."""
        started = time.monotonic()
        try:
            response = send(self.chance.choice(self.apis))
        except (httpx.NetworkError, httpx.RemoteProtocolError):
            self.failures["no answer"] += 1
        else:
            if response.status_code != 503:
                return response
            assert response.headers["Retry-After"]
            self.failures[code(response)] += 1
            self.slowest_503 = max(self.slowest_503, 0 if waits else time.monotonic() - started)
        time.sleep(0.1)
        return None

    def insist(self, send, waits=False):
        give_up = time.monotonic() + PATIENCE
        while (response := self.attempt(send, waits)) is None:
            assert time.monotonic() < give_up, "the service did not recover"
        return response

    def create(self):
        headers = {"Idempotency-Key": str(uuid4())}
        created = self.insist(lambda api: api.post("/v1/games", json=OPTIONS, headers=headers))
        self.histories.append(history := History(self.apis[0].host_of(ok(created))))
        return history

    def look(self, history):
        return ok(self.insist(lambda api: history.host.through(api).get()))

    def any_move(self, view):
        legal = view["legal_moves"]
        return self.chance.choice(legal["cards"] + ["pass"] * legal["can_pass"])

    def move_safely(self, history, view):
        """As the clients do: with a key and a version, until there is a clear answer."""
        move, body = self.any_move(view), {"key": str(uuid4()), "expected_version": view["version"]}
        response = self.insist(lambda api: history.host.through(api).move(move, **body))
        if response.is_error:
            assert code(response) == "stale_version", f"not stale_version, but {response.text}"
            return self.look(history)
        history.acknowledged.append((len(view["moves"]), move))
        return response.json()

    def racing(self):
        """Two callers try to make every move."""
        history = self.create()

        def race(_):
            view = self.look(history)
            while view["status"] == "playing":
                view = self.move_safely(history, view)

        with ThreadPoolExecutor(2) as pool:
            list(pool.map(race, range(2)))

    def careless(self):
        """No key and no version: only the service stands between a move and its double."""
        history = self.create()
        view = self.look(history)
        while view["status"] == "playing":
            move = self.any_move(view)
            response = self.attempt(lambda api, move=move: history.host.through(api).move(move))
            if response is not None and response.is_success:
                view = response.json()
                history.acknowledged.append((len(view["moves"]) - 1, move))
            else:
                # A move in doubt may land late, and the next then be refused.
                assert response is None or (response.status_code == 409 and history.in_doubt), (
                    response.text
                )
                history.in_doubt += response is None
                view = self.look(history)

    def batched(self):
        playing = [(history, self.look(history)) for history in [self.create() for _ in range(3)]]
        while playing:
            moves = [
                batch_entry(h.host, self.any_move(view), view["version"]) for h, view in playing
            ]
            answer = self.insist(
                lambda api, moves=moves: api.post("/v1/moves", json={"moves": moves})
            )
            going_on = []
            for (history, view), entry, result in zip(
                playing, moves, ok(answer)["results"], strict=True
            ):
                if result["error"] is None:
                    history.acknowledged.append((len(view["moves"]), entry["move"]))
                else:
                    assert result["error"]["code"].startswith(("stale_version", "storage_"))
                    history.in_doubt += result["error"]["code"] == "stale_version"
                if (view := result["game"] or view)["status"] == "playing":
                    going_on.append((history, view))
            playing = going_on

    def polled(self):
        def versions(spectator):
            view = {"version": 0, "status": "waiting"}
            while view["status"] != "finished":
                query = {"wait": 30, "after": view["version"]}
                view = ok(self.insist(lambda api, q=query: spectator.through(api).get(**q), True))
                yield view["version"]

        self.in_step_with(versions)

    def streamed(self):
        def versions(spectator):
            expected, give_up = itertools.count(1), time.monotonic() + 10 * PATIENCE
            last = 0
            while time.monotonic() < give_up:
                watcher = spectator.through(self.chance.choice(self.apis))
                with (
                    suppress(httpx.NetworkError, httpx.RemoteProtocolError),
                    watcher.stream({"Last-Event-ID": str(last)}) as stream,
                ):
                    for event in events_in(stream):
                        yield (last := event["seq"])
                        assert last == next(expected), "the stream has a gap or a repeat"
                        if event["type"] == "game_ended":
                            return
                time.sleep(0.1)

        self.in_step_with(versions)

    def in_step_with(self, versions):
        """Make no move until a waiter has heard of the last, so no lost wake-up is covered up."""
        history, heard, news = self.create(), [0], threading.Condition()

        def listen():
            for version in versions(history.host.spectator()):
                with news:
                    heard[0] = version
                    news.notify()

        listener = ThreadPoolExecutor(1).submit(listen)
        view = self.look(history)
        while view["status"] == "playing":
            view = self.move_safely(history, view)
            with news:
                in_step = news.wait_for(lambda v=view: heard[0] >= v["version"], STRANDED_AFTER)
            assert in_step, listener.result() if listener.done() else "a waiter was stranded"
        listener.result(PATIENCE)
