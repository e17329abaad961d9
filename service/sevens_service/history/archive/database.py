"""The connections to the archive's database, its transactions and its migrations."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import Connection, create_engine, inspect, make_url, text
from sqlalchemy.exc import ArgumentError, SQLAlchemyError

from sevens_service.history.archive.tables import REVISION
from sevens_service.history.errors import ArchiveUnavailable
from sevens_service.settings import StartupError

CONNECTIONS = 5
VERSION_TABLE = "sevens_version"
MIGRATION_LOCK = int.from_bytes(b"sevens")

_POSTGRESQL_DEFAULTS = {"connect_timeout": "3", "tcp_user_timeout": "10000", "keepalives_idle": "5"}
_ANY_TEXT = "UTF8", "SQL_ASCII"
_BEGIN_READING = {
    "sqlite": "BEGIN",
    "postgresql": "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ",
}
_BEGIN_WRITING = {
    "sqlite": "BEGIN IMMEDIATE",
    # A worker that freezes must not keep its app's lock.
    "postgresql": "SET LOCAL idle_in_transaction_session_timeout = '10s'",
}


class Database:
    """SQLite or PostgreSQL. It connects at first use, and any thread may use it."""

    def __init__(self, address: str) -> None:
        try:
            url = make_url(address)
        except (ArgumentError, ValueError):
            raise StartupError(
                "SEVENS_ARCHIVE_URL must be a URL whose port is a number."
                " Percent-encode its password."
            ) from None
        self._is_migrated = False
        self._file = None
        if url.drivername == "sqlite":
            self._file = Path(url.database or "").expanduser().absolute()
            self.location = f"SQLite, in {self._file}"
            # With no isolation level, sqlite3 begins no transaction of its own.
            options = {"isolation_level": None, "timeout": 3}
            url = url.set(database=str(self._file))
            self._engine = create_engine(url, connect_args=options, pool_size=CONNECTIONS)
            return
        self.location = f"PostgreSQL, in the database {url.database or url.username}"
        url = url.set(drivername="postgresql+psycopg", query={**_POSTGRESQL_DEFAULTS, **url.query})
        try:
            self._engine = create_engine(
                url, pool_size=CONNECTIONS, pool_pre_ping=True, client_encoding="utf8"
            )
        except ImportError:
            raise StartupError(
                'An archive in PostgreSQL needs its driver. In the clone: pip install ".[postgres]"'
            ) from None

    @contextmanager
    def transaction(self, *, writes: bool = False) -> Iterator[Connection]:
        """Raises `ArchiveUnavailable` if the database fails. A reader sees a single instant."""
        try:
            if not self._is_migrated:
                self._migrate()
            with self._begin(writes) as db:
                yield db
        except (SQLAlchemyError, OSError) as error:
            # The driver's first line. The rest, and SQLAlchemy's own, quote the rows.
            reason = str(getattr(error, "orig", None) or error).partition("\n")[0]
            raise ArchiveUnavailable(reason) from None

    def close(self) -> None:
        """Close the idle connections."""
        self._engine.dispose()

    @contextmanager
    def _begin(self, writes: bool) -> Iterator[Connection]:
        with self._engine.begin() as db:
            if self._file and writes:
                db.exec_driver_sql("PRAGMA secure_delete = ON")  # An erased name leaves the file.
            db.exec_driver_sql((_BEGIN_WRITING if writes else _BEGIN_READING)[db.dialect.name])
            yield db

    def _migrate(self) -> None:
        if self._file and not self._file.exists():
            self._file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._file.touch(mode=0o600)
        with self._begin(writes=False) as db:
            # In another encoding, one name that it lacks would hold up every result after it.
            if not self._file and db.scalar(text("SHOW server_encoding")) not in _ANY_TEXT:
                raise StartupError(f"The archive in {self.location}, must have the encoding UTF8.")
            revision = None
            if inspect(db).has_table(VERSION_TABLE):
                revision = db.scalar(text(f"SELECT version_num FROM {VERSION_TABLE}"))
        if revision and int(revision) > int(REVISION):
            raise StartupError(
                f"The archive in {self.location}, is from a newer release. Upgrade this one."
            )
        if revision != REVISION:
            self._upgrade()
        self._is_migrated = True

    def _upgrade(self) -> None:
        # Alembic is slow to import, and most starts have nothing for it to do.
        from sevens_service.history.archive.upgrade import upgrade

        with self._begin(writes=True) as db:
            if not self._file:
                db.exec_driver_sql(f"SELECT pg_advisory_xact_lock({MIGRATION_LOCK})")
            upgrade(db, VERSION_TABLE)
