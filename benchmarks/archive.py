"""The archive: how fast it fills, what a move pays for it, reads of a million results, and moves
between stores. Each is on SQLite, and on Redis with PostgreSQL.
"""

import os
import random
import subprocess
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import cache
from itertools import islice
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

import msgspec
import psutil
import uvloop
from sqlalchemy import text

from benchmarks.driver import Connection, Play, Table, drive
from benchmarks.rig import TABLES, ratio, rig, row
from sevens_service.clock import system_clock
from sevens_service.games import codec, tokens
from sevens_service.history.archive import tables
from sevens_service.history.archive.database import Database
from sevens_service.history.entries import Entry
from sevens_service.transfer import lines
from tests.archive.sites import App
from tests.harness.postgres import Postgres
from tests.harness.processes import SEVENS, Program, Redis, Server, clean_environment

APPS = "[app]\nkeys = ['key']\n"
SAMPLES = 50
READS_PER_ROUND = 40
RESULTS_PER_USER = 10
"""So with four players, each user is in 40."""


class Place(NamedTuple):
    """An empty store and archive, and their servers."""

    name: str
    settings: dict[str, Any]
    servers: list[Program]

    def cpu_seconds(self) -> float:
        """PostgreSQL's count includes those of its processes that have ended."""
        return sum(sum(each.cpu_times()[:4]) for server in self.servers for each in server.family())


@contextmanager
def places() -> Iterator[list[Place]]:
    """Redis and PostgreSQL are on core 1, since in production they have machines of their own."""
    with ExitStack() as stack:
        os.sched_setaffinity(0, {1})
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        redis, postgres = stack.enter_context(Redis()), stack.enter_context(Postgres(fsync="on"))
        files = {"data_dir": folder, "archive_url": f"sqlite:///{folder}/archive.sqlite3"}
        urls = {"redis_url": redis.url, "archive_url": postgres.new_database()}
        yield [Place("SQLite", files, []), Place("Redis and PostgreSQL", urls, [redis, postgres])]


@contextmanager
def on_cores(*cores: int) -> Iterator[None]:
    os.sched_setaffinity(0, cores)
    try:
        yield
    finally:
        os.sched_setaffinity(0, {1})


def rated_game(**options: Any) -> Play:
    """A hand between four of an app's users, in a leaderboard."""

    async def play(connection: Connection) -> int:
        connection.api_key = "key"
        users = random.sample(range(1000), 4)
        seats = [{"user_id": f"u{user}", "name": f"Player {user}"} for user in users]
        game = {"seats": seats, "leaderboard": "spring", "tag": "room"}
        table = await Table.create(connection, **game, **options)
        await table.deal(connection)
        return await table.play_hand(connection)

    return play


@cache
def samples() -> list[tuple[lines.GameLine, Entry]]:
    """Games that were really played, with an idempotency key for each move, and their results."""
    with Server(apps=APPS) as server, App(server, "key") as app:
        drive(server.port, rated_game(), SAMPLES, 0)
        app.wait_for_archive()
        sevens("export", path := server.folder / "export", server.settings)
        with path.open("rb") as file:
            found = [*lines.Reader(file)]
    entries = {e.entry.identity[0]: e.entry for e in found if isinstance(e, lines.ResultLine)}
    return [(each, entries[each.id]) for each in found if isinstance(each, lines.GameLine)]


def copies_of_games(count: int, *, are_archived: bool = True) -> Iterator[lines.GameLine]:
    """The samples again and again, with other ids and users."""
    for number in range(count):
        line, _ = samples()[number % SAMPLES]
        game = codec.decode_game(tokens.game_id(tokens.new_secret()), line.state)
        game.secret, game.pending_result = tokens.new_secret(), None if are_archived else game.id
        users = random.sample(range(count // RESULTS_PER_USER), 4)
        game.people = [p._replace(user_id=f"u{n}") for p, n in zip(game.people, users, strict=True)]
        yield msgspec.structs.replace(line, id=game.id, state=codec.encode_game(game))


def copies_of_results(count: int) -> Iterator[lines.ResultLine]:
    for number in range(count):
        _, entry = samples()[number % SAMPLES]
        users = [f"u{each}" for each in random.sample(range(count // RESULTS_PER_USER), 4)]
        players = [p | {"user_id": u} for p, u in zip(entry.result["players"], users, strict=True)]
        game_id, keys = (
            tokens.game_id(number.to_bytes(16)),
            [tokens.user_key("app", u) for u in users],
        )
        result = entry.result | {"seq": number + 1, "game_id": game_id, "players": players}
        names = {key: [each["name"]] for key, each in zip(keys, players, strict=True)}
        skills = {key: (random.gauss(25, 5), 4.0) for key in keys}
        yield lines.ResultLine(Entry("app", 0, result, entry.record, names, skills))


def write_export(path: Path, content: Iterator[lines.Line]) -> Path:
    with path.open("wb") as file:
        file.write(lines.encode_lines([lines.Header(lines.FORMAT, *[system_clock()] * 2, {})]))
        count = 1
        while some := [*islice(content, 1000)]:
            file.write(lines.encode_lines(some))
            count += len(some)
        file.write(lines.encode_lines([lines.End(count)]))
    return path


class Usage(NamedTuple):
    seconds: float
    cpu_seconds: float
    most_bytes: int


def sevens(command: str, path: Path, settings: dict[str, Any]) -> Usage:
    """Run an export or an import, start-up included."""
    started, cpu_seconds, most_bytes = time.monotonic(), 0.0, 0
    how = {"env": clean_environment(**settings), "stderr": subprocess.PIPE}
    with psutil.Popen([*SEVENS, command, path], **how) as process:
        while process.status() != psutil.STATUS_ZOMBIE:
            most_bytes = max(most_bytes, process.memory_info().rss)
            time.sleep(0.02)
        cpu_seconds = sum(process.cpu_times()[:2])
        if process.wait():
            raise RuntimeError(process.stderr.read().decode())
    return Usage(time.monotonic() - started, cpu_seconds, most_bytes)


def archiving(seconds: float, rounds: int, count: int = 10_000) -> None:
    """One worker starts on a store of finished games, as after an outage of the archive."""
    with tempfile.TemporaryDirectory() as folder, places() as both:
        path = write_export(Path(folder, "games"), copies_of_games(count, are_archived=False))
        for place in both:
            sevens("import", path, place.settings)
            with ExitStack() as stack:
                with on_cores(0):
                    server = stack.enter_context(Server(apps=APPS, **place.settings))
                app = stack.enter_context(App(server, "key"))
                waiting = app.metric("sevens_archive_backlog")
                started, own, others = time.monotonic(), server.cpu_seconds(), place.cpu_seconds()
                while app.metric("sevens_archive_backlog"):
                    time.sleep(0.2)
                taken = time.monotonic() - started
                own, others = server.cpu_seconds() - own, place.cpu_seconds() - others
                if app.get("/v1/results?limit=1").json()["results"][0]["seq"] != count:
                    raise RuntimeError("Some results are missing.")
            cost = f"CPU a game: worker {1e6 * own / waiting:.0f} µs"
            cost += f", servers {1e6 * others / waiting:.0f} µs" * bool(others)
            row(f"Games archived a second, on {place.name}", f"{waiting / taken:,.0f}", cost)


def archive_moves(seconds: float, rounds: int) -> None:
    """The worker's and Redis's CPU. Only the end of a game has any work for the archive."""
    with (
        Postgres() as postgres,
        rig(apps=APPS, archive_url="none") as without,
        rig(apps=APPS, archive_url=postgres.new_database()) as with_archive,
    ):
        for name, play in (
            ("in games that go on", rated_game(rules={"hands_to_win": 2})),
            ("in games of one hand, archiving included", rated_game()),
        ):
            pairs = [
                [
                    each.moves_per_cpu_second(play, TABLES, seconds)
                    for each in (without, with_archive)
                ]
                for _ in range(rounds)
            ]
            cost = 1e6 / median(own for _, own in pairs)
            against = ratio([base / own for base, own in pairs])
            row(f"CPU for a move {name}", f"{cost:.0f} µs", f"{against} that with no archive")


def fill_archive(url: str, count: int) -> None:
    """Write the rows directly, which is far quicker. Results are copies of a sample."""
    (_, entry), user_count = samples()[0], count // RESULTS_PER_USER
    users, ratings = [], []
    for user_id in (f"u{number}" for number in range(user_count)):
        mu = random.gauss(25, 6)
        totals = {"user_key": tokens.user_key("app", user_id), "games": 40, "wins": 10}
        users.append(totals | {"user_id": user_id, "name": user_id, "games_left": 0})
        skill = {"mu": mu, "sigma": 4, "score": round(100 * (mu - 12))}
        ratings.append(totals | skill | {"app": "app", "leaderboard": "spring"})
    scores = [
        {"app": "app", "leaderboard": "spring", "score": score, "users": number}
        for score, number in Counter(each["score"] for each in ratings).items()
    ]
    numbers = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < :count)"
    results = """
        INSERT INTO sevens_results SELECT 'app', i, 'game' || i, 0, 'room' || (i % 100), 'spring',
        :result, :record, :names, :skills FROM n
    """
    mentions = f"""
        INSERT INTO sevens_mentions SELECT user_key,
        CAST(SUBSTR(user_id, 2) AS INTEGER) / 4 + (i - 1) * {user_count // 4} + 1, true
        FROM sevens_users CROSS JOIN n ORDER BY 1, 2
    """
    fields = "result", "record", "names", "skills"
    documents = {name: msgspec.json.encode(getattr(entry, name)).decode() for name in fields}
    with closing(Database(url)) as database, database.transaction(writes=True) as db:
        db.execute(tables.apps.insert(), {"app": "app", "last_seq": count})
        for table, rows in (
            (tables.users, users),
            (tables.ratings, ratings),
            (tables.scores, scores),
        ):
            for start in range(0, len(rows), 5000):
                db.execute(table.insert(), rows[start : start + 5000])
        db.execute(text(numbers + results), {"count": count} | documents)
        db.execute(text(numbers + mentions), {"count": 4 * RESULTS_PER_USER})
        if db.dialect.name == "postgresql":  # As its autovacuum would have by now.
            db.execute(text("ANALYZE"))


def reads(count: int) -> dict[str, tuple[Any, bytes, int]]:
    """For each: what makes a path, and a field that its answer must have so many times."""

    def user() -> str:
        return f"user_id=u{random.randrange(count // RESULTS_PER_USER)}"

    def board(low: int, high: int) -> str:
        return f"leaderboard?name=spring&cursor={random.randint(low, high)}_{'0' * 32}"

    return {
        "50 results": (lambda: f"results?cursor={random.randint(99, count)}", b'"seq"', 50),
        "50 of a tag": (lambda: f"results?tag=room{random.randrange(100)}", b'"seq"', 50),
        "A user's 40 results": (lambda: f"results?{user()}", b'"seq"', 40),
        "A user's stats": (lambda: f"stats?{user()}", b'"games":40', 1),
        "A leaderboard's top 50": (lambda: "leaderboard?name=spring", b'"rank"', 50),
        "50 from its foot": (lambda: board(0, 200), b'"rank"', 50),
        "A user's rank": (lambda: f"leaderboard?name=spring&{user()}", b'"rank"', 1),
    }


async def time_for_a_read(port: int, new_path: Any, field: bytes, times: int) -> float:
    connection, taken = await Connection.open(port), []
    connection.api_key = "key"
    for _ in range(READS_PER_ROUND):
        started = time.monotonic()
        connection.send("GET", f"/v1/{new_path()}")
        if (await connection.receive()).count(field) != times:
            raise RuntimeError("The answer is not full.")
        taken.append(time.monotonic() - started)
    connection.close()
    return median(taken)


def many_results(seconds: float, rounds: int, count: int = 1_000_000) -> None:
    """Over HTTP, against an archive of a tenth of the size."""
    sizes = count // 10, count
    with places() as small, places() as large:
        for pair in zip(small, large, strict=True):
            for place, size in zip(pair, sizes, strict=True):
                fill_archive(place.settings["archive_url"], size)
            os.sync()
            with ExitStack() as stack:
                with on_cores(0):
                    servers = [stack.enter_context(Server(apps=APPS, **p.settings)) for p in pair]
                for name in reads(count):
                    cpu_seconds = servers[1].cpu_seconds() + pair[1].cpu_seconds()
                    pairs = [
                        [
                            uvloop.run(time_for_a_read(server.port, *reads(size)[name]))
                            for server, size in zip(servers, sizes, strict=True)
                        ]
                        for _ in range(rounds)
                    ]
                    cpu_seconds = servers[1].cpu_seconds() + pair[1].cpu_seconds() - cpu_seconds
                    row(
                        f"{name}, of {count:,}, on {pair[0].name}",
                        f"{1000 * median(own for _, own in pairs):.1f} ms",
                        f"{ratio([own / base for base, own in pairs])} that of {sizes[0]:,};"
                        f" {1000 * cpu_seconds / rounds / READS_PER_ROUND:.1f} ms of CPU",
                    )


def transfer(seconds: float, rounds: int) -> None:
    """An app's finished games, each with four users and a key for every move. Then results."""
    kinds = ("games", copies_of_games, 100_000), ("results", copies_of_results, 20_000)
    for noun, copies, count in kinds:
        with tempfile.TemporaryDirectory() as folder, places() as both:
            path = write_export(Path(folder, noun), copies(count))
            row(f"A file of {count:,} {noun}", f"{path.stat().st_size / 1e6:.0f} MB")
            for place in both:
                for command in ("import", "export"):
                    others = place.cpu_seconds()
                    with on_cores(0, 1):
                        usage = sevens(command, path, place.settings)
                    others = place.cpu_seconds() - others
                    cost = f"CPU for each: {1e6 * usage.cpu_seconds / count:.0f} µs"
                    cost += f", servers {1e6 * others / count:.0f} µs" * bool(others)
                    row(
                        f"{noun.title()} {command}ed a second, on {place.name}",
                        f"{count / usage.seconds:,.0f}",
                        f"{usage.most_bytes / 1e6:.0f} MB at most; {cost}",
                    )


PARTS = archiving, archive_moves, many_results, transfer
