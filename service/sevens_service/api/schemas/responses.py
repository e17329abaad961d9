"""What callers get. These schemas only document responses, and allow for fields added later."""

from typing import Any

from marshmallow import EXCLUDE, Schema
from marshmallow.fields import Boolean, DateTime, Dict, Field, Integer, List, Nested, String

from sevens_engine.rules import FORMAT_1_RULES, HOUSE_RULES, Rule
from sevens_service.api.schemas.fields import ENUMS, Choice, enum_name


def always(kind: type[Field[Any]], description: str, *args: Any, **options: Any) -> Field[Any]:
    """A field that is always present."""
    return kind(*args, required=True, metadata={"description": description}, **options)


def or_null(kind: type[Field[Any]], description: str, *args: Any, **options: Any) -> Field[Any]:
    """A field that is always present, and null where it does not apply."""
    return always(kind, description, *args, allow_none=True, **options)


class ResponseSchema(Schema):
    class Meta:
        unknown = EXCLUDE


class FieldErrorSchema(ResponseSchema):
    field = always(String, "The field's path, such as `seats.2.name`.")
    message = always(String, "What is wrong with it.")


class ProblemSchema(ResponseSchema):
    title = always(String, "The same for every problem with this code.")
    status = always(Integer, "The HTTP status.")
    code = always(String, "For programs, such as `not_your_turn`. More may be added.")
    detail = always(String, "For people: what to do about it.")
    errors = List(Nested(FieldErrorSchema), metadata={"description": "For invalid input."})


def _house_rule(label: str, rule: Rule, **options: Any) -> Field[Any]:
    if enum_name(label) in ENUMS:
        return Choice(rule.summary, enum_name(label), **options)
    return (String if rule.is_card else Integer)(metadata={"description": rule.summary}, **options)


RulesSchema = ResponseSchema.from_dict(
    {
        label: _house_rule(label, rule, required=True, allow_none=rule.default is None)
        for label, rule in HOUSE_RULES.items()
    },
    name="RulesSchema",
)
RecordRulesSchema = ResponseSchema.from_dict(
    {
        label: _house_rule(label, rule, required=label in FORMAT_1_RULES)
        for label, rule in HOUSE_RULES.items()
    },
    name="RecordRulesSchema",
)


class LayoutSchema(ResponseSchema):
    clubs = always(List, "The row, from low to high.", String())
    diamonds = always(List, "The row, from low to high.", String())
    hearts = always(List, "The row, from low to high.", String())
    spades = always(List, "The row, from low to high.", String())


class OccupantSchema(ResponseSchema):
    name = or_null(String, "As the player gave it. Show it as text.")
    bot = or_null(String, "The built-in bot in this seat. More may be added.")
    open = always(Boolean, "Whether anyone may join in this seat.")


class RecordSeatSchema(OccupantSchema):
    missed_turns = always(Integer, "Turns played for it, because it was away or out of time.")
    resigned = always(Boolean, "Whether `heuristic` has the seat for good. Its wins are the bot's.")


class SeatSchema(RecordSeatSchema):
    user_id = or_null(String, "The app's own. Shown to the host and the app alone.")
    reserved = always(Boolean, "Whether it is kept for a person who has not yet agreed to play.")
    connected = or_null(Boolean, "Null for a bot, an open seat, or without `absence_seconds`.")
    away = always(Boolean, "Whether `heuristic` is playing its turns for now.")
    seat = always(Integer, "From 0, clockwise.")
    card_count = always(Integer, "How many cards it holds.")
    cards = or_null(List, "Shown to the host and to this seat.", String())
    passes_left = or_null(Integer, "Voluntary passes. Shown to the host and to this seat.")
    hands_won = always(Integer, "In this game.")
    points = always(Integer, "The tally of leftover points. Lower is better.")


class LegalMovesSchema(ResponseSchema):
    cards = always(List, "The cards that you may play now.", String())
    can_pass = always(Boolean, "Whether you may pass now.")


class TurnSchema(LegalMovesSchema):
    version = always(Integer, "The game's version.")
    turn = or_null(Integer, "The seat to move.")


class HandResultSchema(ResponseSchema):
    hand_number = always(Integer, "From 1.")
    winner = always(Integer, "The seat that went out.")
    last_card = always(String, "The card that it went out with.")
    cards_left = always(List, "What each seat still held.", List(String()))
    points = always(List, "What each seat scored in this hand alone.", Integer())


class GameSchema(ResponseSchema):
    id = always(String, "128 bits that cannot be guessed. Enough to watch, unless it is private.")
    status = Choice("After `hand_over`, deal again.", "Status", required=True)
    version = always(Integer, "The `seq` of the latest event.")
    you = or_null(Integer, "Your seat. Null for the host and for spectators.")
    rules = always(Nested, "The house rules.", RulesSchema)
    auto_deal = always(Boolean, "Whether hands are dealt without being asked for.")
    auto_pass = always(Boolean, "Whether a seat with nothing to play is passed for.")
    turn_seconds = or_null(Integer, "The turn clock.")
    patience_seconds = or_null(Integer, "How long the seats must wait before they go on alone.")
    absence_seconds = or_null(Integer, "How long a seat may be disconnected. Null: no presence.")
    ranked = always(Boolean, "Whether the seats are refused hints and seat changes.")
    private = always(Boolean, "Whether reading needs a token, or the app's key.")
    leaderboard = or_null(String, "Where the game counts. Shown to the host and the app.")
    metadata = or_null(Dict, "The creator's own. Shown to the host and the app.", values=String())
    tag = or_null(String, "The creator's own. Shown to the host and the app.")
    hand_number = always(Integer, "0 before the first deal.")
    dealer = always(Integer, "Who dealt this hand, or will deal the first.")
    stacked = always(Boolean, "Whether the host chose this hand's cards.")
    opener = or_null(Integer, "The seat that was dealt the opening card.")
    turn = or_null(Integer, "The seat to move, while the status is `playing`.")
    turn_deadline = or_null(DateTime, "When this turn's clock runs out.")
    patience_deadline = or_null(
        DateTime, "From when any seat may mark the seat on turn away, or deal with `open_seats`."
    )
    start_deadline = or_null(DateTime, "When the first hand is dealt, with whoever came.")
    layout = always(Nested, "The cards on the table.", LayoutSchema)
    moves = always(List, "This hand so far, clockwise from `opener`: cards and `pass`.", String())
    seats = always(List, "In order, from seat 0.", Nested(SeatSchema))
    legal_moves = always(Nested, "Your own. The host has the turn's.", LegalMovesSchema)
    last_hand = or_null(Nested, "The latest finished hand.", HandResultSchema)
    winner = or_null(Integer, "The seat that won the game.")
    ended_by = or_null(String, "`play` or `resignation`, once the game is finished.")
    next_game_id = or_null(String, "The rematch, once one is called.")
    seed = or_null(String, "Shown to the host, and if it is random, to all at the game's end.")
    seed_sha256 = or_null(String, "Shown to the host, and if the seed is random, to all.")
    created_at = always(DateTime, "When the game was created.")
    expires_at = always(DateTime, "When it will be forgotten, unless it changes first.")


class CreatedGameSchema(ResponseSchema):
    game = always(Nested, "As the host sees it.", GameSchema)
    host_token = always(String, "Sees every hand, and moves for any seat.")
    seat_tokens = always(List, "Null for a bot or an open seat.", String(allow_none=True))


class GamePageSchema(ResponseSchema):
    games = always(List, "As the app sees them: with no hand and no token.", Nested(GameSchema))
    next_cursor = or_null(String, "The `cursor` of the next page. Null on the last.")


class TokensSchema(ResponseSchema):
    host_token = always(String, "Sees every hand, and moves for any seat.")
    seat_tokens = always(List, "Null for a bot or an open seat.", String(allow_none=True))


class WebhookSchema(ResponseSchema):
    type = always(String, "`game.changed`.")
    timestamp = always(DateTime, "When the game changed.")
    data = always(Nested, "As the app sees it: with no hand and no token.", GameSchema)


class SeatingSchema(ResponseSchema):
    seat = always(Integer, "The seat's number.")
    token = or_null(String, "The seat's token. Null for a bot or an open seat.")
    game = always(Nested, "As you now see it.", GameSchema)


class RematchSchema(ResponseSchema):
    token = or_null(String, "Yours for the next game. Null if you have declined it.")
    game = always(Nested, "The next game, as you see it.", GameSchema)


class MoveResultSchema(ResponseSchema):
    game = or_null(Nested, "Present after a success, and after a 409.", GameSchema)
    error = or_null(Nested, "Why the move was refused.", ProblemSchema)


class BatchResultsSchema(ResponseSchema):
    results = always(List, "In the order of `moves`.", Nested(MoveResultSchema))


class EventSchema(ResponseSchema):
    seq = always(Integer, "From 1, with no gaps.")
    type = always(
        String,
        "`seat_changed`, `dealt`, `played`, `passed`, `hand_ended`, `game_ended`, `rematched`,"
        " `seats_dropped`, `clock_restarted` or `resigned`. More may be added.",
    )
    at = always(DateTime, "When it happened. For a turn that ran out, its deadline.")
    hand_number = or_null(Integer, "The hand that it is part of.")
    seat = or_null(Integer, "Who moved, dealt, resigned or won, or the seat that changed.")
    card = or_null(String, "For `played`.")
    timed_out = always(Boolean, "Whether the seat was away or out of time.")
    stacked = always(Boolean, "For `dealt`: whether the host chose the cards.")
    occupant = or_null(Nested, "For `seat_changed`.", OccupantSchema)
    result = or_null(Nested, "For `hand_ended`.", HandResultSchema)
    dropped = or_null(List, "For `seats_dropped`: the numbers that they had.", Integer())


class EventPageSchema(ResponseSchema):
    events = always(List, "Oldest first.", Nested(EventSchema))
    next_after = always(Integer, "The `after` that continues from here.")
    has_more = always(Boolean, "Whether more events have already happened.")


class HandRecordSchema(ResponseSchema):
    dealer = always(Integer, "Who dealt.")
    stacked = always(Boolean, "Whether the host chose the cards.")
    cards = always(List, "Each seat's cards, as dealt.", List(String()))
    moves = always(List, "Clockwise from whoever held the opening card.", String())
    winner = or_null(Integer, "The seat that went out. Null if a resignation ended the hand.")
    points = always(List, "What each seat scored in this hand.", Integer())


class RecordSchema(ResponseSchema):
    format = always(Integer, "1; 2 if `rules` has an optional field; 3 if ended by resignation.")
    id = always(String, "The game's `id`.")
    rules = always(Nested, "The house rules. Later ones only if they are set.", RecordRulesSchema)
    seats = always(List, "Who sits where now.", Nested(RecordSeatSchema))
    seed = or_null(String, "As in your view of the game.")
    winner = or_null(Integer, "The seat that won the game.")
    ended_by = or_null(String, "`play` or `resignation`, once the game is finished.")
    hands = always(
        List, "The finished hands, and any that was interrupted.", Nested(HandRecordSchema)
    )


class HealthSchema(ResponseSchema):
    status = always(String, "`ok`.")
