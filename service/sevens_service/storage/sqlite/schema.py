"""The tables of the SQLite file."""

SCHEMA_VERSION = 1
"""It rises only for a change that an older release must not open. An added table is none."""

SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS games (
    id TEXT PRIMARY KEY, state BLOB NOT NULL, expires REAL NOT NULL
);
CREATE INDEX IF NOT EXISTS games_by_expiry ON games (expires);
CREATE TABLE IF NOT EXISTS log (
    game TEXT REFERENCES games ON DELETE CASCADE, place INTEGER, entry BLOB NOT NULL,
    PRIMARY KEY (game, place)
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS receipts (
    game TEXT REFERENCES games ON DELETE CASCADE, key BLOB, receipt BLOB NOT NULL,
    PRIMARY KEY (game, key)
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS counters (
    name TEXT PRIMARY KEY, value INTEGER NOT NULL, expires REAL NOT NULL
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS counters_by_expiry ON counters (expires);
CREATE TABLE IF NOT EXISTS tasks (
    queue TEXT, game TEXT, due INTEGER NOT NULL, version INTEGER NOT NULL,
    enqueued_at INTEGER NOT NULL, serial TEXT NOT NULL, notes TEXT NOT NULL DEFAULT '',
    leased_until INTEGER NOT NULL DEFAULT 0, done INTEGER NOT NULL DEFAULT -1,
    attempts INTEGER NOT NULL DEFAULT 0, PRIMARY KEY (queue, game)
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS tasks_by_due ON tasks (queue, due);
CREATE TABLE IF NOT EXISTS lists (name TEXT, entry TEXT, PRIMARY KEY (name, entry)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS registers (
    name TEXT PRIMARY KEY, value TEXT NOT NULL, expires REAL NOT NULL
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS registers_by_expiry ON registers (expires);
PRAGMA user_version = {SCHEMA_VERSION};
COMMIT;
"""


def sweep(table: str, key: str, count: int = 8) -> str:
    """SQL that deletes some of the rows that expired by time ?1, and row ?2 if it is one of them.

    A few go with each new row, so the file stops growing and no write is held up for long.
    """
    return f"""
        DELETE FROM {table} WHERE +expires <= ?1 AND {key} IN (
            SELECT ?2 UNION ALL SELECT * FROM (
                SELECT {key} FROM {table} WHERE expires <= ?1 LIMIT {count}
            )
        )
    """
