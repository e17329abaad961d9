"""The states that this process last saw, which spare most writes their load.

A guess is never trusted. A write made from one is committed only if the store still holds those
very bytes, and every read, refusal and repeat is answered from the store.
"""

from sevens_service.game import Game

MOST_GAMES = 10_000


class Guesses:
    """The latest state seen of each game that may be written to soon."""

    def __init__(self) -> None:
        self._latest: dict[str, tuple[int, bytes]] = {}

    def note(self, game: Game, state: bytes) -> None:
        """Remember a state that the store has just given or taken."""
        if game.match.status != "finished":
            if len(self._latest) >= MOST_GAMES:
                self._latest.clear()
            self._latest[game.id] = game.version, state

    def take(self, game_id: str, version: int | None) -> bytes | None:
        """The game's state, if the caller and this process last saw the same version."""
        seen = self._latest.pop(game_id, None)
        return seen[1] if seen and seen[0] == version else None
