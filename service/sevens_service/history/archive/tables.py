"""The archive's tables, as the latest migration leaves them. A `user_key` implies its app."""

from sqlalchemy import BigInteger, Boolean, Column, Double, Index, Integer, MetaData, Table, Text

REVISION = "1"
"""The latest migration."""

metadata = MetaData()

apps = Table(
    "sevens_apps",
    metadata,
    Column("app", Text, primary_key=True),
    Column("last_seq", BigInteger, nullable=False),
)
"""Every write locks its app's row, so `seq` has no gaps, and ratings follow its order."""

results = Table(
    "sevens_results",
    metadata,
    Column("app", Text, primary_key=True),
    Column("seq", BigInteger, primary_key=True),
    Column("game_id", Text, nullable=False),
    Column("created_at", BigInteger, nullable=False),
    Column("tag", Text),
    Column("leaderboard", Text),
    # These hold the fields of an `Entry`, as JSON.
    Column("result", Text, nullable=False),
    Column("record", Text, nullable=False),
    Column("names", Text, nullable=False),
    Column("skills", Text, nullable=False),
    Index("sevens_results_by_game", "app", "game_id", "created_at", unique=True),
    Index("sevens_results_by_tag", "app", "tag", "seq"),
    Index("sevens_results_by_leaderboard", "app", "leaderboard", "seq"),
)

mentions = Table(
    "sevens_mentions",
    metadata,
    Column("user_key", Text, primary_key=True),
    Column("seq", BigInteger, primary_key=True),
    Column("has_played", Boolean, nullable=False),
    sqlite_with_rowid=False,
)
"""The results that a user played in, or that may only have their name, as a fork does."""

users = Table(
    "sevens_users",
    metadata,
    Column("user_key", Text, primary_key=True),
    Column("user_id", Text, nullable=False),
    Column("name", Text),
    Column("games", BigInteger, nullable=False),
    Column("wins", BigInteger, nullable=False),
    Column("games_left", BigInteger, nullable=False),
    sqlite_with_rowid=False,
)

ratings = Table(
    "sevens_ratings",
    metadata,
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

scores = Table(
    "sevens_scores",
    metadata,
    Column("app", Text, primary_key=True),
    Column("leaderboard", Text, primary_key=True),
    Column("score", Integer, primary_key=True),
    Column("users", BigInteger, nullable=False),
    sqlite_with_rowid=False,
)
"""How many users have each score. A rank is a sum of these, however many users there are."""

erasures = Table(
    "sevens_erasures",
    metadata,
    Column("user_key", Text, primary_key=True),
    Column("app", Text, nullable=False),
    Column("erased_at", BigInteger, nullable=False),
    sqlite_with_rowid=False,
)
"""Each user's latest erasure, which also applies to results that were still on their way."""
