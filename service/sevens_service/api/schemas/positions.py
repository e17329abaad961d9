"""The requests and responses of forks, hints and bulk requests."""

from typing import Any

from marshmallow import ValidationError, validates_schema
from marshmallow.fields import Integer, List, Nested, String

from sevens_engine.rules import MAX_PLAYERS, MIN_PLAYERS
from sevens_service import limits
from sevens_service.api.schemas.fields import (
    BoundedList,
    Choice,
    Flag,
    Opaque,
    SeparateEntries,
    Whole,
)
from sevens_service.api.schemas.requests import NewGameSchema, NewOccupantSchema, RequestSchema
from sevens_service.api.schemas.responses import (
    GameSchema,
    ProblemSchema,
    RecordSchema,
    ResponseSchema,
    always,
    or_null,
)


class ForkRequestSchema(RequestSchema):
    at_version = Whole("The version to fork at. The latest by default.", allow_none=True)
    seats = BoundedList(
        Nested(NewOccupantSchema),
        "Replaces the occupants, one for each seat. None may be open during a hand.",
        MIN_PLAYERS,
        MAX_PLAYERS,
        allow_none=True,
    )
    private = Flag("As on creation. True by default if the original is unfinished or private.")


class HintQuerySchema(RequestSchema):
    bot = Choice("The bot to ask. `expert` by default.", "BotName")


class HintSchema(ResponseSchema):
    version = always(Integer, "The game's version, to send as `expected_version`.")
    move = always(String, "A card, or `pass`.")


class BulkGamesSchema(RequestSchema):
    games = SeparateEntries(
        Nested(NewGameSchema), "Each as for `createGame`.", 0, limits.BULK_GAMES, required=True
    )


class CreationResultSchema(ResponseSchema):
    game = or_null(Nested, "As the host sees it.", GameSchema)
    host_token = or_null(String, "Sees every hand, and moves for any seat.")
    seat_tokens = or_null(List, "Null for a bot or an open seat.", String(allow_none=True))
    error = or_null(Nested, "Why the game was not made. The rest is then null.", ProblemSchema)


class CreationResultsSchema(ResponseSchema):
    results = always(List, "In the order of `games`.", Nested(CreationResultSchema))


class BulkRecordsSchema(RequestSchema):
    game_ids = BoundedList(
        Opaque("A game's `id`."), "All different.", 0, limits.BULK_GAMES, required=True
    )

    @validates_schema
    def _all_different(self, body: dict[str, Any], **_: Any) -> None:
        first_for: dict[str, int] = {}
        for place, game_id in enumerate(body["game_ids"]):
            if (first := first_for.setdefault(game_id, place)) != place:
                message = f"Entry {first} is this game too. Send each id once."
                raise ValidationError({"game_ids": {place: [message]}})


class RecordResultSchema(ResponseSchema):
    record = or_null(Nested, "As a spectator sees it.", RecordSchema)
    error = or_null(Nested, "Why there is no record.", ProblemSchema)


class RecordResultsSchema(ResponseSchema):
    results = always(List, "In the order of `game_ids`.", Nested(RecordResultSchema))
