"""A cache of the stored states that this process last saw, which saves most writes their load.

An entry may be stale, so it never decides an answer. A write made from one is a compare-and-set
on those very bytes, and every read, refusal and repeat is answered from the store.
"""

from sevens_service.games.game import Game

MAX_GAMES = 10_000


class StateCache:
    """The latest state seen of each unfinished game."""

    def __init__(self) -> None:
        self._latest: dict[str, tuple[int, bytes, Game | None]] = {}

    def put(self, game: Game, state: bytes) -> None:
        """Remember a state that was just loaded or committed."""
        if game.match.status != "finished":
            if len(self._latest) >= MAX_GAMES:
                self._latest.clear()
            self._latest[game.id] = game.version, state, None

    def keep_decoded(self, game: Game, state: bytes) -> None:
        """Keep the object that a cached state was encoded from. Whoever takes it will change it."""
        entry = self._latest.get(game.id)
        if entry and entry[1] is state and game.restarts_late_turns:  # Else it was format 1.
            game.new_events, game.match.finished_hands = [], []
            self._latest[game.id] = game.version, state, game

    def take(self, game_id: str) -> tuple[int, bytes, Game | None]:
        """Remove a game's entry: its version, its state (empty on a miss), and any kept object."""
        return self._latest.pop(game_id, (0, b"", None))
