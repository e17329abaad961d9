"""Requests that wait for a game to change: long polls and event streams."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from sevens_engine.events import Event
from sevens_service import limits
from sevens_service.games.game import Game
from sevens_service.games.repository import GameRequest, Outcome, Repository
from sevens_service.problems import Problem
from sevens_service.settings import Settings
from sevens_service.storage import StoreError, StoreUnavailable, Watch
from sevens_service.telemetry.metrics import Metrics

RETRY_SECONDS = 0.5
"""How soon a waiter reads again after the store has failed."""


class TooManyWaiters(Problem):
    """This worker already holds as many waiters as it may."""

    def __init__(self) -> None:
        detail = "This server has no room for another waiter. Try again soon."
        super().__init__("too_many_waiters", detail)


class Waiters:
    """Holds a bounded number of this worker's requests, each on its own thread."""

    def __init__(self, games: Repository, settings: Settings, metrics: Metrics) -> None:
        self._games = games
        self._places = threading.Semaphore(settings.max_waiters)
        self._timeouts = settings.timeouts
        self._metrics = metrics
        self._watches: set[Watch] = set()
        self._closing = False

    def wait(
        self, token: str | None, seen: Outcome, until: Callable[[Game], bool], seconds: float
    ) -> Outcome:
        """The game once `until` is true of it, or as it is when the time runs out."""
        read = GameRequest(seen.game.id, token)
        give_up = time.monotonic() + seconds
        with self.place_for(read.game_id) as watch:
            away_since = None
            while not until(seen.game) and not self._closing and time.monotonic() < give_up:
                pause = RETRY_SECONDS if away_since else self._seconds_until_due(seen.game)
                watch.wait(min(pause, give_up - time.monotonic()))
                started = time.monotonic()
                try:
                    seen, away_since = self._games.execute(read), None
                except StoreUnavailable:
                    away_since = away_since or started
                    patient = time.monotonic() < min(give_up, away_since + self._timeouts.outage)
                    if not patient:
                        raise
        return seen

    def follow(self, read: GameRequest, after: int, watch: Watch) -> Iterator[list[Event]]:
        """The events past `after` as they happen, and none at each heartbeat, to the game's end.

        It outlasts a store that is away, since a browser does not reconnect after a 503.
        """
        heartbeat = time.monotonic() + self._timeouts.heartbeat
        while not self._closing:
            try:
                game = self._games.execute(read).game
                page = self._games.read_log(game, after, limits.EVENTS_PER_PAGE)
            except StoreUnavailable:
                pause = RETRY_SECONDS
            except (Problem, StoreError):
                return  # Deleted, or the token revoked: a reconnection is told which.
            else:
                ends = [n for n, event in enumerate(page, start=1) if event.type == "game_ended"]
                if page:
                    yield page[: ends[0]] if ends else page
                    after = page[-1].seq
                if ends or (after >= game.version and game.match.status == "finished"):
                    return
                pause = self._seconds_until_due(game) if after >= game.version else 0

            due = time.monotonic() + pause
            while True:
                notified = watch.wait(min(due, heartbeat) - time.monotonic())
                if time.monotonic() >= heartbeat:
                    yield []
                    heartbeat = time.monotonic() + self._timeouts.heartbeat
                if notified or time.monotonic() >= due:
                    break

    @contextmanager
    def place_for(self, game_id: str) -> Iterator[Watch]:
        """Take a place in the room, or raise `too_many_waiters`."""
        if not self._places.acquire(blocking=False):
            raise TooManyWaiters
        try:
            with (
                self._games.watch(game_id) as watch,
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
            watch.notify()

    def _seconds_until_due(self, game: Game) -> float:
        """How long until the game's turn runs out, or it expires."""
        left = min(game.deadline or game.expires_at, game.expires_at) - self._games.clock()
        # It stays overdue only while a full store keeps the clock from catching up.
        return max(left, 1) / 1000 if left > -1000 * RETRY_SECONDS else RETRY_SECONDS
