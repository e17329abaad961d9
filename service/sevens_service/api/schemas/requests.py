"""What callers send. A field that is not listed is refused."""

from typing import Any

from marshmallow import Schema, ValidationError, validates_schema
from marshmallow.fields import Field, Nested

from sevens_engine.errors import RuleConflict
from sevens_engine.rules import HOUSE_RULES, MAX_PLAYERS, MIN_PLAYERS, HouseRules
from sevens_service import limits
from sevens_service.api.schemas import fields
from sevens_service.api.schemas.fields import (
    BoundedList,
    Choice,
    Flag,
    Name,
    QueryWhole,
    StrictField,
    Whole,
)
from sevens_service.lobby.listing import CURSOR

PAGE = 200
"""Events in a page, unless `limit` says otherwise."""

GAMES_IN_A_PAGE = 50
QUICK_MATCH_SECONDS = 60

LAST_SEAT = MAX_PLAYERS - 1


class RequestSchema(Schema):
    """The base of every request's schema. An unknown field's error lists the known ones.

    An optional field that is null counts as left out, unless it takes null itself (`allow_none`).
    """

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        known = ", ".join(self.fields)
        self.error_messages["type"] = "Must be a JSON object."
        self.error_messages["unknown"] = (
            f"Unknown field. The fields are {known}."
            if known
            else "This route takes no such field."
        )
        self._unset = {name: _ways_to_leave_out(each) for name, each in self.fields.items()}

    def load(self, data: Any, **options: Any) -> Any:
        if isinstance(data, dict):
            unset = self._unset
            data = {name: each for name, each in data.items() if each not in unset.get(name, ())}
        elif data == []:  # Lua and PHP have one empty table, for both lists and objects.
            data = {}
        return super().load(data, **options)


def _ways_to_leave_out(field: Field[Any]) -> list[str | None]:
    ways: list[str | None] = [] if field.allow_none else [None]
    if isinstance(field, StrictField) and field.empty_is_unset:
        ways.append("")
    return [] if field.required else ways


class FlatSchema(RequestSchema):
    """A schema with a fast path, for moves. It may have only strict fields, and no validators.

    Valid input is read by its fields directly, since marshmallow's `load` costs more than the
    move itself. Invalid input goes through `load`, for its error messages.
    """

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        own = {name: each for name, each in self.fields.items() if isinstance(each, StrictField)}
        self._readers = {name: each.read for name, each in own.items()}
        self._required = {name for name, each in self.fields.items() if each.required}

    def load(self, data: Any, **options: Any) -> Any:
        try:
            if type(data) is dict and data.keys() >= self._required:
                return {name: self._readers[name](value) for name, value in data.items()}
        except (KeyError, ValidationError):
            pass
        return super().load(data, **options)


class EmptySchema(RequestSchema):
    pass


class CompatibleRulesSchema(RequestSchema):
    """Refuses house rules that the engine does not allow together, and names each of them."""

    @validates_schema
    def _compatible(self, rules: dict[str, Any], **_: Any) -> None:
        try:
            HouseRules(**rules)
        except RuleConflict as conflict:
            raise ValidationError({label: [str(conflict)] for label in conflict.rules}) from None


HouseRulesSchema = CompatibleRulesSchema.from_dict(
    {label: fields.house_rule(label, rule) for label, rule in HOUSE_RULES.items()},
    name="HouseRulesSchema",
)


def _seconds(description: str) -> Whole:
    return Whole(description, 1, limits.DEADLINE_SECONDS, allow_none=True)


def _turn_seconds() -> Whole:
    return _seconds("The turn clock. A turn that runs out is played as `heuristic` would play it.")


def _open_seats(description: str) -> Choice:
    return Choice(description, "OpenSeats", allow_none=True)


def _user_id() -> fields.Label:
    return fields.Label("Your own id for the person. Set by the host, and shown to it and the app.")


class PeopleOptionsSchema(RequestSchema):
    """The options that creation and quick match have in common, besides the clocks."""

    auto_pass = Flag("Pass for a seat that has nothing to play. Not with `voluntary_passes`.")
    absence_seconds = Whole(
        "Turns presence on. A seat that is not connected for this long is marked away. In a ranked"
        " game it resigns, and in a quick match that has not started it is opened.",
        2,
        limits.ABSENCE_SECONDS,
        allow_none=True,
    )
    ranked = Flag(
        "Seats get no hints and change no seats, and three time-outs in a row are a resignation."
        " True by default with a `leaderboard`."
    )
    private = Flag("Reading needs a token or the app's key, and joining needs the host's token.")
    leaderboard = fields.Label("For an app: the leaderboard in which the game counts.")

    @validates_schema
    def _compatible_options(self, game: dict[str, Any], **_: Any) -> None:
        errors = {}
        if game.get("auto_pass") and game.get("rules", {}).get("voluntary_passes"):
            errors["auto_pass"] = ["Not with `voluntary_passes`: it would expose every bluff."]
        if game.get("leaderboard") and game.get("ranked") is False:
            errors["ranked"] = ["Must be true, or be left out, with a `leaderboard`."]
            errors["leaderboard"] = ["Only for a ranked game."]
        if errors:
            raise ValidationError(errors)


def _hands(whose: str) -> BoundedList[Any]:
    # Loose enough that any honest mistake is a misdeal, which says what is wrong with it.
    return BoundedList(
        BoundedList(fields.card_name(), None, 0, 104),
        f"Stacks the deal{whose}: one list a seat, the whole pack once, in sizes"
        " within one of each other.",
        0,
        52,
        allow_none=True,
    )


class SetupSchema(RequestSchema):
    hands = _hands("")
    moves = BoundedList(
        fields.move("A card, or `pass`."),
        "The hand's first moves, by every seat, from the opening card.",
        0,
        limits.SETUP_MOVES,
        allow_none=True,
    )


class NewOccupantSchema(RequestSchema):
    name = Name("What others see.")
    bot = Choice("A built-in bot to play this seat.", "BotName", allow_none=True)
    open = Flag("Whether anyone may join in this seat. Not with `bot`.")

    @validates_schema
    def _one_holder(self, seat: dict[str, Any], **_: Any) -> None:
        if seat.get("bot") and seat.get("open"):
            raise ValidationError("A seat is either open or a bot's, not both.", "open")
        if seat.get("user_id") and (seat.get("bot") or seat.get("open")):
            raise ValidationError(
                "Only for a person's seat, not an open one or a bot's.", "user_id"
            )


class NewSeatSchema(NewOccupantSchema):
    user_id = _user_id()
    reserved = Flag("Keeps the seat for this `user_id`, until the host joins for that user.")

    @validates_schema
    def _reserved_for_someone(self, seat: dict[str, Any], **_: Any) -> None:
        if seat.get("reserved") and not seat.get("user_id"):
            raise ValidationError("Needs the `user_id` of the person whose seat it is.", "reserved")


class NewGameSchema(PeopleOptionsSchema):
    players = Whole("4 by default, or the length of `seats`.", MIN_PLAYERS, MAX_PLAYERS)
    seats = BoundedList(
        Nested(NewSeatSchema), "By default, all are the creator's.", MIN_PLAYERS, MAX_PLAYERS
    )
    rules = Nested(HouseRulesSchema)
    seed = fields.Seed(
        "Decides every deal. Random if unset or empty. One that can be guessed gives them away."
    )
    dealer = Whole("The first dealer's seat. Cut for by default.", high=LAST_SEAT, allow_none=True)
    auto_deal = Flag("Deal as soon as no seat is open, and again after each hand.")
    turn_seconds = _turn_seconds()
    metadata = fields.Metadata("Your own ids, shown to the host and the app: 2 KiB in all.")
    patience_seconds = _seconds(
        "After waiting this long, any seat may mark the seat on turn away, or deal with"
        " `open_seats`."
    )
    start_after_seconds = _seconds(
        "Deal the first hand this long after creation, with whoever came."
    )
    open_seats = _open_seats("What that start does with the seats still open. `drop` by default.")
    tag = fields.Label("Your own text, to list games by. Shown to the host and the app alone.")
    setup = Nested(
        SetupSchema,
        allow_none=True,
        metadata={"description": "Deal the first hand, and make these moves. No seat may be open."},
    )

    @validates_schema
    def _consistent(self, game: dict[str, Any], **_: Any) -> None:
        players = len(game["seats"]) if "seats" in game else game.get("players", 4)
        errors = {}
        if game.get("players", players) != players:
            errors["players"] = [f"Must be {players}, the length of `seats`, or be left out."]
            errors["seats"] = [f"Must have an entry for each of the {game['players']} players."]
        if (game.get("dealer") or 0) >= players:
            errors["dealer"] = [f"Must be a seat from 0 to {players - 1}."]
        user_ids = [seat.get("user_id") for seat in game.get("seats", ())]
        for seat, user_id in enumerate(user_ids):
            if user_id and user_id in user_ids[:seat]:
                errors[f"seats.{seat}.user_id"] = ["Another seat of this game has it."]
        if game.get("setup") is not None:
            for seat, each in enumerate(game.get("seats", ())):
                for field in filter(each.get, ("open", "reserved")):
                    errors["setup"] = [f"No seat may be {field}, since it deals."]
                    errors[f"seats.{seat}.{field}"] = ["Not with `setup`."]
        if errors:
            raise ValidationError(errors)


class VersionedSchema(RequestSchema):
    expected_version = Whole(
        "The game's `version` as you last saw it. If it has moved on: `stale_version`.",
        allow_none=True,
    )


class DealRequestSchema(VersionedSchema):
    hands = _hands(", for the host alone")
    open_seats = _open_seats(
        "Drop the open seats, or put this bot in them. For the host, and after `patience_deadline`"
        " for any seat."
    )


class PassRequestSchema(VersionedSchema, FlatSchema):
    seat = Whole("A check: `not_your_turn` unless it is on turn.", high=LAST_SEAT, allow_none=True)


class PlayRequestSchema(PassRequestSchema):
    card = fields.card("Rank, then suit: `7D`, `10H`. Also `10h`, `TH` and `10♥`.", required=True)


class ResignRequestSchema(VersionedSchema):
    seat = Whole("For the host: the seat that resigns.", high=LAST_SEAT, allow_none=True)


class RematchRequestSchema(RequestSchema):
    decline = Flag("Give up the seat that the rematch has reserved for you.")


class BatchMoveSchema(FlatSchema):
    game_id = fields.Opaque("The game's `id`.", required=True)
    token = fields.Opaque("The host's token, or that of the seat on turn.", required=True)
    move = fields.move("A card, or `pass`.", required=True)
    expected_version = Whole("The game's `version` as you last saw it.", required=True)


class BatchSchema(RequestSchema):
    moves = BoundedList(
        Nested(BatchMoveSchema), "At most one for each game.", 0, limits.BATCH_MOVES, required=True
    )

    @validates_schema
    def _one_a_game(self, batch: dict[str, Any], **_: Any) -> None:
        first_for: dict[str, int] = {}
        for place, move in enumerate(batch["moves"]):
            if (first := first_for.setdefault(move["game_id"], place)) != place:
                message = f"Entry {first} is for this game too. Send one move a game."
                raise ValidationError({"moves": {place: {"game_id": [message]}}})


class JoinRequestSchema(VersionedSchema):
    name = Name("What others see.")
    seat = Whole(
        "The seat wanted. The lowest open one by default.", high=LAST_SEAT, allow_none=True
    )
    user_id = _user_id()


class QuickMatchRequestSchema(PeopleOptionsSchema):
    queue = fields.Label("Only callers with the same queue meet. It is the game's `tag`.")
    name = Name("What others see.")
    user_id = fields.Label("For an app: a user who is still waiting gets the same seat again.")
    players = Whole("4 by default.", MIN_PLAYERS, MAX_PLAYERS)
    rules = Nested(HouseRulesSchema)
    turn_seconds = _turn_seconds()
    patience_seconds = _seconds(
        f"As on creation. By default {QUICK_MATCH_SECONDS}, or `turn_seconds` if that is longer."
    )
    start_after_seconds = _seconds(f"As on creation, but {QUICK_MATCH_SECONDS} by default.")
    open_seats = _open_seats("What that start does with the seats still open. `drop` by default.")


class SeatChangeSchema(NewOccupantSchema, VersionedSchema):
    bot = Choice(
        "Hands the seat to a bot, or with null, back to a person.", "BotName", allow_none=True
    )
    open = Flag("Lets anyone join in this seat. Not during a hand, and not with `bot`.")
    new_token = Flag("Revokes the seat's token and returns a new one. For the host alone.")
    away = Flag("While true, `heuristic` plays the seat's turns at once. The token stays good.")
    user_id = _user_id()


class WaitQuerySchema(FlatSchema):
    wait = fields.QuerySeconds("Seconds to hold the answer. When they run out it is a normal 200.")


class GameQuerySchema(WaitQuerySchema):
    after = QueryWhole("With `wait`: hold the answer until the game's version is past this.")
    as_seat = QueryWhole("For the host: this seat's view, and not its own.", high=LAST_SEAT)


class StreamQuerySchema(RequestSchema):
    after = QueryWhole("Start after the event with this `seq`. 0 by default.")


class EventsQuerySchema(StreamQuerySchema, WaitQuerySchema):
    limit = QueryWhole(f"The most events to return. {PAGE} by default.", 1, limits.EVENTS_PER_PAGE)


class ListQuerySchema(RequestSchema):
    finished = fields.QueryFlag("Only finished games, or only unfinished ones.")
    tag = fields.Label("Only games with this `tag`.", allow_none=False)
    user_id = fields.Label("Only games in which this user has a seat.", allow_none=False)
    cursor = fields.Cursor(CURSOR)
    limit = QueryWhole(
        f"The most games to return. {GAMES_IN_A_PAGE} by default.", 1, limits.GAMES_PER_PAGE
    )
