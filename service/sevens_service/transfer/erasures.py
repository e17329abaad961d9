"""Keeps erased users out of an import, whichever side they were erased on."""

from sevens_engine.events import to_the_millisecond
from sevens_service.games.erasing import erase_user
from sevens_service.games.game import Game
from sevens_service.games.tokens import user_key
from sevens_service.history.entries import Entry, ErasureTimes


class Eraser:
    """Applies `erasures` to the games and results of one side, which had itself made `own`.

    After one of its own, that side may have the same `user_id` again, as a new person.
    """

    def __init__(self, erasures: ErasureTimes, own: ErasureTimes) -> None:
        self._erasures = erasures
        self._own = own

    def erase_from_game(self, game: Game) -> bool:
        """Says whether that changed it."""
        if not (self._erasures and (app := game.app)):
            return False
        is_changed = False
        for user_id in {alias.user_id for alias in game.aliases()}:
            user = app, user_key(app, user_id)
            at = self._erasures.get(user)
            if at and (self._own.get(user, 0) < at or game.changed_at <= at):
                is_changed |= erase_user(game, user_id)
        return is_changed

    def erase_from_entry(self, entry: Entry) -> None:
        """The others' ratings stay as they were."""
        for key in [*entry.names]:
            if (at := self._erasures.get(user := (entry.app, key))) and (
                self._own.get(user, 0) < at or entry.result["finished_at"] <= to_the_millisecond(at)
            ):
                entry.erase({key})
