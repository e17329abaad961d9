"""How a change to a game wakes the threads of this process that wait for it."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager


class Watch:
    """One waiter's bell. A ring is only a hint to read the game again."""

    def __init__(self, watches: "Watches", game_id: str) -> None:
        self._watches = watches
        self._game_id = game_id
        self._rung = threading.Event()
        self._rung.set()  # The game may have changed between the last read and now.

    def ring(self) -> None:
        """Wake the waiter."""
        self._rung.set()

    def silence(self) -> None:
        """Forget a ring, because another is certain to follow."""
        self._rung.clear()

    def wait(self, seconds: float) -> bool:
        """Sleep until a ring, or for so long, and say whether it rang. Read the game next."""
        self._watches.listen(self._game_id, self)
        rung = self._rung.wait(max(seconds, 0))
        if rung:
            self._rung.clear()
        return rung


class Watches:
    """The watches on each game. A store shared by processes adds `listen` and `stop_listening`."""

    def __init__(self) -> None:
        self.lock = threading.RLock()
        self._by_game: dict[str, set[Watch]] = {}

    @contextmanager
    def watch(self, game_id: str) -> Iterator[Watch]:
        """A watch on a game, for as long as the context lasts."""
        watch = Watch(self, game_id)
        with self.lock:
            watching = self._by_game.setdefault(game_id, set())
            watching.add(watch)
        try:
            yield watch
        finally:
            with self.lock:
                watching.remove(watch)
                if not watching:
                    del self._by_game[game_id]
                    self.stop_listening(game_id)

    def ring(self, game_id: str) -> None:
        """Wake everyone who waits on a game."""
        with self.lock:
            watching = list(self._by_game.get(game_id, ()))
        for watch in watching:
            watch.ring()

    def listen(self, game_id: str, watch: Watch) -> None:
        """Called before each wait, to make sure that changes made elsewhere are heard."""

    def stop_listening(self, game_id: str) -> None:
        """Called, under the lock, when a game's last watch ends."""
