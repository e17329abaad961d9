"""Requests that wait for a game to change: long polls and event streams."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from sevens_service import events, limits
from sevens_service.events import Event
from sevens_service.game import Game
from sevens_service.metrics import Metrics
from sevens_service.problems import Problem
from sevens_service.store import Watch
from sevens_service.transact import Games, Outcome, Request

HEARTBEAT_SECONDS = 10
RETRY_SECONDS = 0.5
"""How soon a waiter looks again after the store has failed it."""
OUTAGE_SECONDS = 3
"""How long a long poll bears with a store that is away, before it says so."""


class WaitingRoom:
    """Holds a bounded number of this worker's requests, each on its own thread."""

    def __init__(self, games: Games, capacity: int, metrics: Metrics) -> None:
        self._games = games
        self._places = threading.Semaphore(capacity)
        self._metrics = metrics
        self._watches: set[Watch] = set()
        self._closing = False

    def hold(
        self, look: Request, seen: Outcome, until: Callable[[Game], bool], seconds: float
    ) -> Outcome:
        """The game once `until` is true of it, or as it is when the time runs out."""
        if not seconds or until(seen.game):
            return seen
        give_up = time.monotonic() + seconds
        with self.place_for(look.game_id) as watch:
            away_since = None
            while not until(seen.game) and not self._closing and time.monotonic() < give_up:
                pause = RETRY_SECONDS if away_since else _seconds_until_due(seen.game)
                watch.wait(min(pause, give_up - time.monotonic()))
                started = time.monotonic()
                try:
                    seen, away_since = self._games.transact(look), None
                except Problem as problem:
                    away_since = away_since or started
                    patient = time.monotonic() < min(give_up, away_since + OUTAGE_SECONDS)
                    if problem.code != "storage_unavailable" or not patient:
                        raise
        return seen

    def follow(self, look: Request, after: int, watch: Watch) -> Iterator[list[Event]]:
        """The events past `after` as they happen, and none at each heartbeat, to the game's end.

        It outlasts a store that is away, since a browser does not reconnect after a 503.
        """
        heartbeat = time.monotonic() + HEARTBEAT_SECONDS
        while not self._closing:
            try:
                game = self._games.transact(look).game
                page = self._games.read_log(game, after, limits.EVENTS_PER_PAGE)
            except Problem as problem:
                if problem.code != "storage_unavailable":
                    return  # Deleted, or the token revoked: a reconnection is told which.
                pause = RETRY_SECONDS
            else:
                ends = [n for n, event in enumerate(page, start=1) if event.type == "game_ended"]
                if page:
                    yield page[: ends[0]] if ends else page
                    after = page[-1].seq
                if ends or (after >= game.version and game.match.status == "finished"):
                    return
                pause = _seconds_until_due(game) if after >= game.version else 0

            due = time.monotonic() + pause
            while True:
                rung = watch.wait(min(due, heartbeat) - time.monotonic())
                if time.monotonic() >= heartbeat:
                    yield []
                    heartbeat = time.monotonic() + HEARTBEAT_SECONDS
                if rung or time.monotonic() >= due:
                    break

    @contextmanager
    def place_for(self, game_id: str) -> Iterator[Watch]:
        """Take a place in the room, or raise `too_many_waiters`."""
        if not self._places.acquire(blocking=False):
            raise Problem(
                "too_many_waiters", "This server has no room for another waiter. Try again soon."
            )
        try:
            with (
                self._games.store.watch(game_id) as watch,
                self._metrics.waiters.track_inprogress(),
            ):
                self._metrics.waits.inc()
                self._watches.add(watch)
                try:
                    yield watch
                finally:
                    self._watches.remove(watch)
        finally:
            self._places.release()

    def close(self) -> None:
        """Let every waiter go, and hold no more: the worker is shutting down."""
        self._closing = True
        for watch in self._watches.copy():
            watch.ring()


def _seconds_until_due(game: Game) -> float:
    """How long the game can go without a look: until its clock runs out, or it expires."""
    left = min(game.deadline or game.expires_at, game.expires_at) - events.now()
    # It stays overdue only while a full store keeps the clock from catching up.
    return max(left, 1) / 1000 if left > -1000 * RETRY_SECONDS else RETRY_SECONDS
