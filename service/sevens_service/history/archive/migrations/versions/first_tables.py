"""Results, totals, ratings and erasures."""

from alembic import op
from sqlalchemy import BigInteger, Boolean, Column, Double, Index, Integer, Text

revision = "1"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "sevens_apps",
        Column("app", Text, primary_key=True),
        Column("last_seq", BigInteger, nullable=False),
    )
    op.create_table(
        "sevens_results",
        Column("app", Text, primary_key=True),
        Column("seq", BigInteger, primary_key=True),
        Column("game_id", Text, nullable=False),
        Column("created_at", BigInteger, nullable=False),
        Column("tag", Text),
        Column("leaderboard", Text),
        Column("result", Text, nullable=False),
        Column("record", Text, nullable=False),
        Column("names", Text, nullable=False),
        Column("skills", Text, nullable=False),
        Index("sevens_results_by_game", "app", "game_id", "created_at", unique=True),
        Index("sevens_results_by_tag", "app", "tag", "seq"),
        Index("sevens_results_by_leaderboard", "app", "leaderboard", "seq"),
    )
    op.create_table(
        "sevens_mentions",
        Column("user_key", Text, primary_key=True),
        Column("seq", BigInteger, primary_key=True),
        Column("has_played", Boolean, nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "sevens_users",
        Column("user_key", Text, primary_key=True),
        Column("user_id", Text, nullable=False),
        Column("name", Text),
        Column("games", BigInteger, nullable=False),
        Column("wins", BigInteger, nullable=False),
        Column("games_left", BigInteger, nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "sevens_ratings",
        Column("user_key", Text, primary_key=True),
        Column("leaderboard", Text, primary_key=True),
        Column("app", Text, nullable=False),
        Column("mu", Double, nullable=False),
        Column("sigma", Double, nullable=False),
        Column("score", Integer, nullable=False),
        Column("games", BigInteger, nullable=False),
        Column("wins", BigInteger, nullable=False),
        Index("sevens_ratings_by_score", "app", "leaderboard", "score", "user_key"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "sevens_scores",
        Column("app", Text, primary_key=True),
        Column("leaderboard", Text, primary_key=True),
        Column("score", Integer, primary_key=True),
        Column("users", BigInteger, nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "sevens_erasures",
        Column("user_key", Text, primary_key=True),
        Column("app", Text, nullable=False),
        Column("erased_at", BigInteger, nullable=False),
        sqlite_with_rowid=False,
    )
