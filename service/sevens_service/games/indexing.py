"""Keeps the indexes in step with the games: which tasks and list entries each commit needs."""

import asyncio
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from sevens_engine.events import Millis
from sevens_service.apps import App
from sevens_service.clock import Clock
from sevens_service.games import tokens
from sevens_service.games.game import Game
from sevens_service.storage import Indexes, StoreError

LIST_CLEANUP = "lists"
"""The queue of listed games, each due when it expires. Its notes are its list entries."""
ARCHIVING = "archive"
"""The queue of finished games whose results are not yet in the archive."""
COMMIT_GRACE_MILLIS = 10_000
"""How long after its index entries a commit may still arrive."""


def timer_queue(app: str | None) -> str:
    """The queue of games with a time-out or a timed start to come. Each app has its own."""
    return f"timers:{app}" if app else "timers"


def webhook_queue(app: str, kind: str) -> str:
    """The queue of an app's games that have a webhook of this type to send."""
    return f"webhooks:{app}" if kind == "game.changed" else f"{kind}:{app}"


@lru_cache(maxsize=4096)
def list_name(
    app: str, finished: bool, *, tag: str | None = None, user_id: str | None = None
) -> str:
    """The list of an app's finished or unfinished games: of one user, of one tag, or else all."""
    selector = f"user {user_id}" if user_id else f"tag {tag}" if tag else "all"
    return tokens.derive(b"", f"{app} {finished} {selector}", 10).hex()


def alias_list(app: str, user_id: str) -> str:
    """The list of the games that mention a user other than in a seat, for an erasure to find."""
    return tokens.user_key(app, user_id)


def alias_lists_of(game: Game) -> frozenset[str]:
    """Those that a game belongs in."""
    return frozenset(alias_list(game.app or "", user_id) for user_id, _ in game.roster.aliases)


def list_entry(game: Game) -> str:
    """A game's entry in a list. Entries sort by the time of creation."""
    return f"{game.created_at:013}{game.id}"


def lists_of(game: Game) -> frozenset[str]:
    """The lists that a game belongs in."""
    if not game.app:
        return frozenset()
    finished = game.match.status == "finished"
    users = (list_name(game.app, finished, user_id=p.user_id) for p in game.people if p.user_id)
    return frozenset(
        [list_name(game.app, finished), list_name(game.app, finished, tag=game.tag), *users]
    )


def has_just_finished(game: Game, before: Game | None) -> bool:
    """Whether the commit that replaces that version with this one ends the game."""
    return game.match.status == "finished" and not (before and before.match.status == "finished")


class IndexUpdate(NamedTuple):
    """What one commit needs of the indexes."""

    game: Game
    tasks: dict[str, Millis]
    """When it is due, in each queue."""
    added: frozenset[str]
    removed: frozenset[str]


class Indexer:
    """Writes the index entries of each commit."""

    def __init__(
        self, indexes: Indexes, apps: Sequence[App], clock: Clock, *, has_archive: bool
    ) -> None:
        self.has_archive = has_archive
        self._indexes = indexes
        self._clock = clock
        self._webhook_types = {app.name: app.webhook_types for app in apps}

    def update_for(self, game: Game, before: Game | None) -> IndexUpdate | None:
        """What must be written before this game replaces that version of it, if anything."""
        if not ((timer := game.next_timer()) or game.app):
            return None
        tasks, lists = {}, lists_of(game)
        old_lists = lists_of(before) if before else frozenset()
        if game.roster.aliases and (not before or game.roster != before.roster):
            lists |= alias_lists_of(game) - (alias_lists_of(before) if before else frozenset())
        old_timer = before.next_timer() if before and before.restarts_late_turns else None
        # A timer that moves later needs no write: its task is moved when it fires early.
        if timer and (old_timer is None or timer < old_timer):
            tasks[timer_queue(game.app if game.app in self._webhook_types else None)] = timer
        if game.app and (game.new_events or not before):
            is_end = has_just_finished(game, before)
            for kind in self._webhook_types.get(game.app, ()):
                if is_end or kind == "game.changed":
                    tasks[webhook_queue(game.app, kind)] = game.changed_at
            if is_end and game.pending_result:
                tasks[ARCHIVING] = game.changed_at
        if lists - old_lists:
            tasks[LIST_CLEANUP] = game.expires_at
        # Only a finished game can never return to a list. Any other removal could race a commit.
        removed = old_lists - lists if game.match.status == "finished" else frozenset()
        return IndexUpdate(game, tasks, lists - old_lists, removed) if tasks else None

    async def before_commit(self, update: IndexUpdate) -> StoreError | None:
        """Write the entries. If that fails, the game must not be committed."""
        game, entry, now = update.game, list_entry(update.game), self._clock()
        notes = {LIST_CLEANUP: [f"{name}:{entry}" for name in update.added]}
        writes = [self._indexes.add(name, entry) for name in update.added] + [
            self._indexes.enqueue(queue, game.id, due, game.version, now, notes.get(queue, ()))
            for queue, due in update.tasks.items()
        ]
        try:
            await (writes[0] if len(writes) == 1 else asyncio.gather(*writes))
        except StoreError as error:
            return error
        return None

    async def after_commit(self, update: IndexUpdate) -> None:
        """Remove the entries that the commit has made needless."""
        if self._clock() - update.game.changed_at > COMMIT_GRACE_MILLIS / 2:
            await self.before_commit(update)  # They may have been taken for needless.
        if update.removed:
            await self._remove(update.game, update.removed)

    async def after_delete(self, game: Game) -> None:
        """Take a deleted game out of its lists."""
        if game.app:
            now = self._clock()
            await self._remove(game, lists_of(game))
            with suppress(StoreError):
                await self._indexes.enqueue(LIST_CLEANUP, game.id, now, 0, now, ())

    async def _remove(self, game: Game, lists: Iterable[str]) -> None:
        with suppress(StoreError):  # Whatever is left goes when the game does.
            await asyncio.gather(*(self._indexes.remove(name, list_entry(game)) for name in lists))
