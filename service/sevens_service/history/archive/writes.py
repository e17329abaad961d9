"""The archive's writes. Each is for one app, is done under its lock, and is safe to repeat."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from functools import cache
from typing import Any

import msgspec
from sqlalchemy import Connection, Executable, Table, bindparam, delete, func, select, update
from sqlalchemy.dialects import postgresql, sqlite

from sevens_engine.events import Millis, to_the_millisecond
from sevens_service.history.archive.reads import entry_in
from sevens_service.history.archive.tables import (
    apps,
    erasures,
    mentions,
    ratings,
    results,
    scores,
    users,
)
from sevens_service.history.entries import Entry, ErasureTimes, Skill
from sevens_service.history.errors import OtherResults
from sevens_service.history.ratings import NEWCOMER, rate, score_of

RESULTS_PER_ERASURE = 200
"""How many results one transaction takes a user out of."""

_SUMMED = {"last_seq", "games", "wins", "games_left", "users"}
"""The columns in which a write adds to what is there."""


def add(db: Connection, app: str, entries: Sequence[Entry]) -> None:
    """Number, rate and store the entries that the archive lacks."""
    last_seq = _lock(db, app)
    query = select(results.c.game_id, results.c.created_at).where(
        results.c.app == app, results.c.game_id.in_([each.result["game_id"] for each in entries])
    )
    known = {(row.game_id, row.created_at) for row in db.execute(query)}
    new = [*{each.identity: each for each in entries if each.identity not in known}.values()]
    new.sort(key=lambda entry: entry.result["finished_at"])
    query = select(erasures.c.user_key, erasures.c.erased_at)
    keys = {key for entry in new for key in entry.names}
    erased = db.execute(query.where(erasures.c.user_key.in_(keys))).all()
    for seq, entry in enumerate(new, start=last_seq + 1):
        finished_at = entry.result["finished_at"]
        entry.erase({key for key, at in erased if finished_at <= to_the_millisecond(at)})
        entry.result["seq"], entry.skills = seq, {}
    _append(db, app, new)


def restore(db: Connection, app: str, entries: Sequence[Entry]) -> int:
    """Store those of an export's consecutive entries that the archive lacks. Returns how many.

    Raises `OtherResults` unless the archive's own entries lead up to them.
    """
    last_seq, first = _lock(db, app), entries[0].result["seq"] or 0
    query = select(results.c.game_id, results.c.created_at).where(
        results.c.app == app, results.c.seq.between(first, first + len(entries) - 1)
    )
    known = [tuple(row) for row in db.execute(query.order_by(results.c.seq))]
    if first > last_seq + 1 or known != [entry.identity for entry in entries[: len(known)]]:
        raise OtherResults(app)
    _append(db, app, entries[len(known) :])
    return len(entries) - len(known)


def restore_erasures(db: Connection, times: ErasureTimes) -> None:
    """Make all of some erasures. Apps must come in the order of their names, for their locks."""
    last_seqs = {app: _lock(db, app) for app in dict.fromkeys(app for app, _ in times)}
    keys = [key for _, key in times]
    query = select(mentions.c.user_key).where(mentions.c.user_key.in_(keys)).distinct()
    mentioned = set(db.scalars(query))
    for app, key in times:
        if key in mentioned:
            erase_totals(db, app, key)
            while erase_mentions(db, app, key, last_seqs[app]):
                pass
    rows = [{"user_key": key, "app": app, "erased_at": at} for (app, key), at in times.items()]
    _upsert(db, erasures, rows)


def erase_totals(db: Connection, app: str, key: str) -> int:
    """Remove a user's totals and ratings. Returns the last `seq` that may mention them."""
    last_seq = _lock(db, app)
    db.execute(delete(users).where(users.c.user_key == key))
    removal = delete(ratings).where(ratings.c.user_key == key)
    removed = db.execute(removal.returning(ratings.c.leaderboard, ratings.c.score))
    _count_scores(db, app, {(row.leaderboard, row.score): -1 for row in removed})
    return last_seq


def note_erasure(db: Connection, app: str, key: str, erased_at: Millis) -> None:
    """From now on, leave a user out of each game that had finished by this time."""
    _lock(db, app)
    _upsert(db, erasures, [{"user_key": key, "app": app, "erased_at": erased_at}])


def erase_mentions(db: Connection, app: str, key: str, last_seq: int) -> bool:
    """Take a user out of some of their results. Says whether there may be more."""
    _lock(db, app)
    own = select(mentions.c.seq).where(mentions.c.user_key == key, mentions.c.seq <= last_seq)
    seqs = db.scalars(own.limit(RESULTS_PER_ERASURE)).all()
    rows = db.execute(select(results).where(results.c.app == app, results.c.seq.in_(seqs)))
    changes = []
    for entry in map(entry_in, rows):
        entry.erase({key})
        changes.append(_documents(entry) | {"its_seq": entry.result["seq"]})
    if changes:
        its_row = results.c.app == app, results.c.seq == bindparam("its_seq")
        db.execute(update(results).where(*its_row), changes)
    db.execute(delete(mentions).where(mentions.c.user_key == key, mentions.c.seq.in_(seqs)))
    return len(seqs) == RESULTS_PER_ERASURE


def _lock(db: Connection, app: str) -> int:
    """Wait for the app's other writers, and return its last `seq`."""
    _upsert(db, apps, [{"app": app, "last_seq": 0}])
    return int(db.execute(select(apps.c.last_seq).where(apps.c.app == app)).scalar_one())


def _append(db: Connection, app: str, entries: Sequence[Entry]) -> None:
    """Store entries that have their `seq`, with all that follows from them."""
    if not entries:
        return
    _rate(db, app, [entry for entry in entries if entry.result["leaderboard"]])
    _add_to_totals(db, entries)
    rows, mentioned = [], []
    for entry in entries:
        result, players = entry.result, entry.users()
        labels = {name: result.get(name) for name in ("seq", "game_id", "tag", "leaderboard")}
        rows.append({"app": app, "created_at": entry.created_at} | labels | _documents(entry))
        mentioned += [
            {"user_key": key, "seq": result["seq"], "has_played": key in players}
            for key in entry.names
        ]
    db.execute(results.insert(), rows)
    if mentioned:
        db.execute(mentions.insert(), mentioned)
    _upsert(db, apps, [{"app": app, "last_seq": len(entries)}])


def _add_to_totals(db: Connection, entries: Iterable[Entry]) -> None:
    rows: dict[str, dict[str, Any]] = {}
    for entry in entries:
        for key, player in entry.users().items():
            row = rows.setdefault(key, {"user_key": key, "games": 0, "wins": 0, "games_left": 0})
            row["user_id"], row["name"] = player["user_id"], player["name"] or row.get("name")
            row["games"] += 1
            row["wins"] += player["won"]
            row["games_left"] += player["left"]
    _upsert(db, users, rows.values())


def _rate(db: Connection, app: str, entries: Sequence[Entry]) -> None:
    """Update the leaderboards. An entry from an export has its skills already."""
    by_leaderboard: dict[str, list[Entry]] = {}
    for entry in entries:
        by_leaderboard.setdefault(entry.result["leaderboard"] or "", []).append(entry)
    for leaderboard, its_entries in by_leaderboard.items():
        keys = {key for entry in its_entries for key in entry.names}
        query = select(ratings.c.user_key, ratings.c.mu, ratings.c.sigma).where(
            ratings.c.leaderboard == leaderboard, ratings.c.user_key.in_(keys)
        )
        before = {key: Skill(mu, sigma) for key, mu, sigma in db.execute(query)}
        skills = dict.fromkeys(keys, NEWCOMER) | before
        games, wins = Counter[str](), Counter[str]()
        for entry in its_entries:
            players = entry.users()
            entry.skills = entry.skills or rate(players, skills)
            skills |= entry.skills
            games.update(players.keys())
            wins.update(key for key, player in players.items() if player["won"])
        rows = [
            {"user_key": key, "leaderboard": leaderboard, "app": app, **skills[key]._asdict()}
            | {"score": score_of(skills[key]), "games": count, "wins": wins[key]}
            for key, count in games.items()
        ]
        _upsert(db, ratings, rows)
        changes = Counter((leaderboard, score_of(skills[key])) for key in games)
        changes.subtract((leaderboard, score_of(before[key])) for key in games if key in before)
        _count_scores(db, app, changes)


def _count_scores(db: Connection, app: str, changes: dict[tuple[str, int], int]) -> None:
    rows = [
        {"app": app, "leaderboard": leaderboard, "score": score, "users": change}
        for (leaderboard, score), change in changes.items()
        if change
    ]
    _upsert(db, scores, rows)


def _documents(entry: Entry) -> dict[str, Any]:
    fields = "result", "record", "names", "skills"
    return {name: msgspec.json.encode(getattr(entry, name)).decode() for name in fields}


def _upsert(db: Connection, table: Table, rows: Collection[dict[str, Any]]) -> None:
    if rows:
        db.execute(_upsert_into(table, db.dialect.name), [*rows])


@cache
def _upsert_into(table: Table, dialect: str) -> Executable:
    """An insert that adds to a row's counts, and replaces its other values unless with null."""
    insert = sqlite.insert(table) if dialect == "sqlite" else postgresql.insert(table)
    values = {
        name: old + insert.excluded[name]
        if name in _SUMMED
        else func.coalesce(insert.excluded[name], old)
        for name, old in table.c.items()
        if not old.primary_key
    }
    return insert.on_conflict_do_update(index_elements=[*table.primary_key], set_=values)
