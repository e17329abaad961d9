"""Games: create, read, deal, rematch, delete."""

from flask import Response, url_for

from sevens_engine import HOST, SPECTATOR, HouseRules, Occupant, describe
from sevens_engine.seating import DROP
from sevens_engine.views import Options, Viewer
from sevens_service.api.framework.context import caller
from sevens_service.api.framework.responses import game_response, json_response, no_content
from sevens_service.api.framework.smorest import Blueprint, Json
from sevens_service.api.schemas import examples, requests, responses
from sevens_service.games.commands import Deal, ReadAsHost, ReadAsSeat, Watch
from sevens_service.games.game import Game
from sevens_service.games.requests import Outcome
from sevens_service.games.tokens import FIRST_HOLDER
from sevens_service.lobby.creation import NewGame, Setup
from sevens_service.problems import invalid

blp = Blueprint(
    "games", __name__, url_prefix="/v1/games", description="Create a game, look at it, and deal."
)


@blp.route("", methods=["POST"])
@blp.accepts("api_key")
@blp.idempotent(returns_tokens=True)
@blp.arguments(requests.NewGameSchema, required=False, examples=examples.NEW_GAMES)
@blp.response(
    201,
    responses.CreatedGameSchema,
    description="The new game as the host sees it, and its tokens.",
    headers={"Location": "Location"},
)
@blp.links(201, examples.LINKS_FROM_CREATION)
@blp.refuses("forbidden", "rate_limited", "game_unreadable")
async def create_game(body: Json) -> Response:
    """Create a game.

    Every field is optional, and so is the body. Keep the tokens: only an app can fetch them later.
    """
    who = caller()
    outcome = await who.service.creation.create(new_game(body), who.creator, who.idempotency_key)
    return created_response(outcome)


@blp.route("/<game_id>")
@blp.accepts("optional_token", "optional_key")
@blp.arguments(requests.GameQuerySchema, location="query")
@blp.response(200, responses.GameSchema, description="The game as you see it.")
@blp.links(200, examples.LINKS_FROM_A_GAME)
@blp.refuses("token_required", "forbidden", "too_many_waiters")
async def get_game(query: Json, game_id: str) -> Response:
    """Look at a game.

    With `wait`, the answer is held until you can move or deal, or the game is finished.
    With `wait` and `after`, it is held until the game's version is past `after`.
    With no token, the key of the game's app gets the app's view.
    """
    as_seat: int | None = query.get("as_seat")
    after: int | None = query.get("after")
    watch = Watch(caller().creator.app)
    seen = await caller().execute(game_id, watch if as_seat is None else ReadAsSeat(as_seat))

    def viewer(latest: Outcome) -> Viewer:
        if as_seat is None or latest.viewer != HOST:
            return latest.viewer
        if latest.game.match.players == seen.game.match.players:
            return as_seat
        # Seats were dropped during the wait, so that number may now be someone else's.
        if (seat := latest.game.seat_of(seen.game.grant(as_seat))) is None:
            raise invalid("as_seat", "That seat was dropped, or changed hands.")
        return seat

    def is_ready(latest: Outcome) -> bool:
        game = latest.game
        return game.is_ready_for(viewer(latest)) if after is None else game.version > after

    def respond(latest: Outcome) -> Response:
        is_app = latest.viewer == SPECTATOR and watch.is_by_its_app(latest.game)
        return json_response(latest.game.app_view() if is_app else latest.game.view(viewer(latest)))

    return await caller().respond_when(is_ready, seen, query.get("wait"), respond)


@blp.route("/<game_id>/text")
@blp.accepts("optional_token", "optional_key")
@blp.response(200, {"type": "string"}, content_type="text/plain", description="A few lines.")
@blp.refuses("token_required")
async def get_text(game_id: str) -> Response:
    """Look at a game, as text.

    It says what your view does, for a chat message or a language model's prompt.
    """
    seen = await caller().watch(game_id)
    return Response(describe(seen.game.view(seen.viewer)), mimetype="text/plain")


@blp.route("/<game_id>", methods=["DELETE"])
@blp.accepts("token")
@blp.response(204, description="The game is gone.")
@blp.refuses("forbidden")
async def delete_game(game_id: str) -> Response:
    """Delete a game.

    For the host. Its events and its record go with it. A game left alone expires by itself.
    """
    seen = await caller().execute(game_id, ReadAsHost())
    await caller().service.repository.delete(seen.game)
    return no_content()


@blp.route("/<game_id>/deal", methods=["POST"])
@blp.accepts("token")
@blp.idempotent()
@blp.arguments(requests.DealRequestSchema, required=False, examples=examples.DEALS)
@blp.response(200, responses.GameSchema, description="The game after the deal.")
@blp.links(200, examples.LINKS_FROM_A_GAME)
@blp.refuses("forbidden", "stale_version", "game_finished", "hand_in_play", "seats_open", "misdeal")
async def deal(body: Json, game_id: str) -> Response:
    """Deal the next hand.

    The host or any seat may deal. When seats race to, `hand_in_play` is harmless.
    With `open_seats`, it starts with whoever came.
    """
    command = Deal(body.get("hands"), body.get("open_seats"))
    return game_response(await caller().execute(game_id, command, body.get("expected_version")))


@blp.route("/<game_id>/rematch", methods=["POST"])
@blp.accepts("token")
@blp.arguments(requests.RematchRequestSchema, required=False, examples=examples.REMATCHES)
@blp.response(200, responses.RematchSchema, description="The next game, and your token for it.")
@blp.refuses(
    "forbidden", "game_not_finished", "no_rematch", "seat_taken", "rate_limited", "invalid_api_key"
)
async def rematch(body: Json, game_id: str) -> Response:
    """Call a rematch, or decline one.

    Makes one new game with the same seats and options, a new random seed and the next dealer.
    The host and each seat, calling first or later, get their own token for that same game.
    If a seat calls first, each other person's seat is reserved until they call it too.
    """
    rematches, token = caller().service.rematches, caller().token
    if body.get("decline"):
        token, outcome = None, await rematches.decline(game_id, token)
    else:
        token, outcome = await rematches.call(game_id, token)
    return json_response({"token": token, "game": outcome.game.view(outcome.viewer)})


def options_in(body: Json) -> Options:
    """The options that a body chooses."""
    chosen: Json = {"ranked": bool(body.get("leaderboard"))}
    chosen |= {name: body[name] for name in Options._fields if name in body}
    return Options(**chosen)


def new_game(body: Json) -> NewGame:
    """The game that a creation's body asks for."""
    seats = body.get("seats") or [{}] * body.get("players", 4)
    user_ids = [seat.get("user_id") for seat in seats]
    setup = body.get("setup")
    return NewGame(
        occupants(seats),
        HouseRules(**body.get("rules", {})),
        body.get("seed"),
        body.get("dealer"),
        options_in(body),
        user_ids if any(user_ids) else (),
        body.get("tag"),
        body.get("start_after_seconds"),
        body.get("open_seats") or DROP,
        None if setup is None else Setup(setup.get("hands"), setup.get("moves") or ()),
        tuple(seat for seat, each in enumerate(seats) if each.get("reserved")),
    )


def occupants(seats: list[Json]) -> list[Occupant]:
    """Whom a body's `seats` put at the table."""
    return [Occupant(seat.get("name"), seat.get("bot"), seat.get("open", False)) for seat in seats]


def created_response(outcome: Outcome) -> Response:
    """The answer to a creation or a fork."""
    response = json_response(created_view(outcome.game), 201, replayed=outcome.replayed)
    response.headers["Location"] = url_for("games.getGame", game_id=outcome.game.id)
    return response


def created_view(game: Game) -> Json:
    """A new game as its host sees it, with its tokens. A repeat gets no later holder's."""
    seat_tokens = [
        game.seat_token(seat) if holder == FIRST_HOLDER else None
        for seat, holder in enumerate(game.holders)
    ]
    return {"game": game.view(HOST), "host_token": game.host_token(), "seat_tokens": seat_tokens}
