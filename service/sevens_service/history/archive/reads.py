"""The archive's queries. Each costs the same however many results and users there are."""

from typing import Any, NamedTuple, TypedDict

import msgspec
from sqlalchemy import Connection, Row, func, select, tuple_

from sevens_service.games.tokens import user_key
from sevens_service.history.archive.tables import (
    apps,
    erasures,
    mentions,
    ratings,
    results,
    scores,
    users,
)
from sevens_service.history.entries import Entry, ErasureTimes
from sevens_service.history.queries import LeaderboardQuery, ResultsQuery

_read_entry = msgspec.json.Decoder(Entry).decode


class LeaderboardEntry(TypedDict):
    rank: int
    user_id: str
    name: str | None
    rating: float
    games: int
    wins: int


class Page(NamedTuple):
    items: list[Any]
    next_cursor: str | None


def page_of_results(db: Connection, app: str, wanted: ResultsQuery) -> Page:
    """Results, as the JSON that is stored."""
    query, seq = select(results.c.seq, results.c.result).where(results.c.app == app), results.c.seq
    if wanted.user_id:
        seq = mentions.c.seq
        query = query.join_from(mentions, results, results.c.seq == seq).where(
            mentions.c.user_key == user_key(app, wanted.user_id), mentions.c.has_played
        )
    if wanted.tag:
        query = query.where(results.c.tag == wanted.tag)
    if wanted.leaderboard:
        query = query.where(results.c.leaderboard == wanted.leaderboard)
    if wanted.after is not None:
        query = query.where(seq > max(wanted.after, int(wanted.cursor or 0))).order_by(seq)
    else:
        query = query.where(seq < int(wanted.cursor)) if wanted.cursor else query
        query = query.order_by(seq.desc())
    # One row more than the page shows whether there is another page.
    rows = db.execute(query.limit(wanted.limit + 1)).all()
    cursor = str(rows[-2].seq) if len(rows) > wanted.limit else None
    return Page([msgspec.Raw(row.result) for row in rows[: wanted.limit]], cursor)


def result_and_record(db: Connection, app: str, game_id: str) -> dict[str, msgspec.Raw] | None:
    """Of the latest game with this id, as the JSON that is stored."""
    query = (
        select(results.c.result, results.c.record)
        .where(results.c.app == app, results.c.game_id == game_id)
        .order_by(results.c.created_at.desc())
    )
    row = db.execute(query.limit(1)).first()
    return {"result": msgspec.Raw(row.result), "record": msgspec.Raw(row.record)} if row else None


def stats(db: Connection, app: str, user_id: str) -> dict[str, object]:
    """A user's totals."""
    query = select(users.c.games, users.c.wins, users.c.games_left)
    row = db.execute(query.where(users.c.user_key == user_key(app, user_id))).first()
    games, wins, left = row or (0, 0, 0)
    return {"user_id": user_id, "games": games, "wins": wins, "left": left}


def page_of_leaderboard(db: Connection, app: str, wanted: LeaderboardQuery) -> Page:
    """Entries, best first."""
    query = (
        select(ratings, users.c.user_id, users.c.name)
        .join(users, users.c.user_key == ratings.c.user_key)
        .where(ratings.c.leaderboard == wanted.name)
    )
    if wanted.user_id:
        query = query.where(ratings.c.user_key == user_key(app, wanted.user_id))
    else:
        query = query.where(ratings.c.app == app)
        query = query.order_by(ratings.c.score.desc(), ratings.c.user_key.desc())
    if wanted.cursor:
        score, key = wanted.cursor.split("_")
        query = query.where(tuple_(ratings.c.score, ratings.c.user_key) < (int(score), key))
    rows = db.execute(query.limit(wanted.limit + 1)).all()
    cursor = f"{rows[-2].score}_{rows[-2].user_key}" if len(rows) > wanted.limit else None
    ranks = _ranks(db, app, wanted.name, rows[-1].score, rows[0].score) if rows else {}
    entries = [
        LeaderboardEntry(
            rank=ranks[row.score],
            user_id=row.user_id,
            name=row.name,
            rating=row.score / 100,
            games=row.games,
            wins=row.wins,
        )
        for row in rows[: wanted.limit]
    ]
    return Page(entries, cursor)


def last_seqs(db: Connection) -> dict[str, int]:
    """How many results each app has."""
    return {row.app: row.last_seq for row in db.execute(select(apps).order_by(apps.c.app))}


def entries_after(db: Connection, app: str, after: int, limit: int) -> list[Entry]:
    """An app's entries, in order."""
    query = select(results).where(results.c.app == app, results.c.seq > after)
    return [*map(entry_in, db.execute(query.order_by(results.c.seq).limit(limit)))]


def all_erasures(db: Connection) -> ErasureTimes:
    """When each user was last erased, by app and `user_key`."""
    return {(row.app, row.user_key): row.erased_at for row in db.execute(select(erasures))}


def entry_in(row: Row[Any]) -> Entry:
    """The entry in a row of `results`."""
    parts = {
        name: msgspec.Raw(getattr(row, name)) for name in ("result", "record", "names", "skills")
    }
    return _read_entry(msgspec.json.encode({"app": row.app, "created_at": row.created_at} | parts))


def _ranks(db: Connection, app: str, leaderboard: str, lowest: int, highest: int) -> dict[int, int]:
    """The rank of each score in a range: one more than the number of users with a higher one."""
    own = scores.c.app == app, scores.c.leaderboard == leaderboard
    above = select(func.sum(scores.c.users)).where(*own, scores.c.score > highest)
    within = select(scores.c.score, scores.c.users).where(
        *own, scores.c.score.between(lowest, highest)
    )
    ranks, rank = {}, 1 + int(db.scalar(above) or 0)
    for score, count in db.execute(within.order_by(scores.c.score.desc())):
        ranks[score] = rank
        rank += count
    return ranks
