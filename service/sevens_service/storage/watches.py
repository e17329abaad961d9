"""How a change to a game wakes the threads of this process that wait for it."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager


class Watch:
    """One waiter's subscription to a game. A notification is only a hint to read the game again."""

    def __init__(self, watches: "Watches", game_id: str) -> None:
        self._watches = watches
        self._game_id = game_id
        self._notified = threading.Event()
        self._notified.set()  # The game may have changed between the last read and now.

    def notify(self) -> None:
        """Wake the waiter."""
        self._notified.set()

    def clear(self) -> None:
        """Forget a notification, because another is certain to follow."""
        self._notified.clear()

    def wait(self, seconds: float) -> bool:
        """Sleep until a notification or a time-out, and say if one came. Read the game next."""
        self._watches.listen(self._game_id, self)
        notified = self._notified.wait(max(seconds, 0))
        if notified:
            self._notified.clear()
        return notified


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

    def notify(self, game_id: str) -> None:
        """Wake everyone who waits on a game."""
        with self.lock:
            watching = list(self._by_game.get(game_id, ()))
        for watch in watching:
            watch.notify()

    def listen(self, game_id: str, watch: Watch) -> None:
        """Called before each wait, to make sure that changes made elsewhere are heard."""

    def stop_listening(self, game_id: str) -> None:
        """Called, under the lock, when a game's last watch ends."""
