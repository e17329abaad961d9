"""Runs the archive's migrations."""

from threading import Lock

from alembic import command
from alembic.config import Config
from sqlalchemy import Connection

_alembic = Lock()
"""Alembic keeps the migration in progress in module variables."""


def upgrade(db: Connection, version_table: str) -> None:
    """Apply the migrations that the database lacks, within the caller's transaction."""
    config = Config(attributes={"connection": db, "version_table": version_table})
    config.set_main_option("script_location", f"{__package__}:migrations")
    with _alembic:
        command.upgrade(config, "head")
