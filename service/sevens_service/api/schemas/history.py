"""The requests and the answers of results, leaderboards and erasure."""

from marshmallow.fields import Boolean, DateTime, Dict, Float, Integer, List, Nested, String

from sevens_service import limits
from sevens_service.api.schemas.fields import Cursor, Label, QueryWhole, RequiredLabel
from sevens_service.api.schemas.requests import RequestSchema
from sevens_service.api.schemas.responses import (
    RecordSchema,
    ResponseSchema,
    RulesSchema,
    always,
    or_null,
)
from sevens_service.history.queries import LEADERBOARD_CURSOR, PAGE_SIZE, RESULTS_CURSOR


class PageQuerySchema(RequestSchema):
    limit = QueryWhole(f"The most to return. {PAGE_SIZE} by default.", 1, limits.GAMES_PER_PAGE)


class ResultsQuerySchema(PageQuerySchema):
    user_id = Label("Only games in which this user held a seat.", allow_none=False)
    tag = Label("Only games with this `tag`.", allow_none=False)
    leaderboard = Label("Only games that count in this leaderboard.", allow_none=False)
    after = QueryWhole("Only results past this `seq`, and oldest first.")
    cursor = Cursor(RESULTS_CURSOR)


class LeaderboardQuerySchema(PageQuerySchema):
    name = RequiredLabel("As the games' `leaderboard` gives it.")
    user_id = Label("Only this user's entry.", allow_none=False)
    cursor = Cursor(LEADERBOARD_CURSOR)


class StatsQuerySchema(RequestSchema):
    user_id = RequiredLabel("Your own id for the user.")


class ErasureRequestSchema(RequestSchema):
    user_id = RequiredLabel("Your own id for the user.")


class ResultPlayerSchema(ResponseSchema):
    seat = always(Integer, "From 0, clockwise.")
    user_id = or_null(String, "The app's own. Null for a bot, and once the user is erased.")
    name = or_null(String, "The last that the player had in this seat. Show it as text.")
    bot = or_null(String, "The built-in bot. More may be added.")
    won = always(Boolean, "Whether this player held the winning seat at the end.")
    left = always(Boolean, "Whether the player resigned, or gave up or lost the seat.")
    hands_won = always(Integer, "While this player held the seat.")
    points = always(Integer, "Leftover points, while this player held the seat.")
    missed_turns = always(Integer, "Turns played for this player, who was away or out of time.")


class ResultSchema(ResponseSchema):
    seq = or_null(Integer, "Counts the app's results from 1, with no gaps. Null in a webhook.")
    game_id = always(String, "The game's `id`.")
    tag = or_null(String, "The app's own.")
    leaderboard = or_null(String, "Where the game counts.")
    metadata = always(Dict, "The app's own.", values=String())
    rules = always(Nested, "The house rules.", RulesSchema)
    created_at = always(DateTime, "When the game was created.")
    finished_at = always(DateTime, "When it ended.")
    winner = always(Integer, "The seat that won.")
    ended_by = always(String, "`play` or `resignation`.")
    players = always(
        List, "All who held a seat from the first deal on, by seat.", Nested(ResultPlayerSchema)
    )


class ResultPageSchema(ResponseSchema):
    results = always(List, "Newest first, or with `after`, oldest first.", Nested(ResultSchema))
    next_cursor = or_null(String, "The `cursor` of the next page. Null on the last.")


class ArchivedGameSchema(ResponseSchema):
    result = always(Nested, "Who played, and who won.", ResultSchema)
    record = always(Nested, "As the host sees it.", RecordSchema)


class StatsSchema(ResponseSchema):
    user_id = always(String, "As you gave it.")
    games = always(Integer, "Finished games in which the user held a seat.")
    wins = always(Integer, "Of those, how many the user won.")
    left = always(Integer, "Of those, how many the user left.")


class LeaderboardEntrySchema(ResponseSchema):
    rank = always(Integer, "From 1. Equal ratings share a rank.")
    user_id = always(String, "The app's own.")
    name = or_null(String, "The latest that the user played under. Show it as text.")
    rating = always(Float, "A cautious estimate of skill. It starts at 0, and can be negative.")
    games = always(Integer, "In this leaderboard.")
    wins = always(Integer, "In this leaderboard.")


class LeaderboardPageSchema(ResponseSchema):
    entries = always(List, "Best first.", Nested(LeaderboardEntrySchema))
    next_cursor = or_null(String, "The `cursor` of the next page. Null on the last.")


class FinishedWebhookSchema(ResponseSchema):
    type = always(String, "`game.finished`.")
    timestamp = always(DateTime, "When the game ended.")
    data = always(Nested, "With a null `seq`.", ResultSchema)
