"""The examples and the links in the OpenAPI document."""

from typing import Any

from sevens_engine import Illegal, Match, Occupant, bots
from sevens_engine.cards import parse_card
from sevens_engine.events import event_view
from sevens_service.games.game import Game
from sevens_service.problems import Problem

NEW_GAMES = {
    "Four seats, all yours": {"value": {"players": 4}},
    "You against bots": {
        "value": {
            "seats": [{"name": "North"}, {"bot": "heuristic"}, {"bot": "expert"}],
            "auto_deal": True,
        }
    },
    "From a position": {"value": {"seed": 42, "setup": {"moves": ["7D"]}}},
    "A match for strangers": {
        "value": {
            "seats": [{"open": True}, {"open": True}],
            "rules": {"hands_to_win": 3},
            "turn_seconds": 30,
        }
    },
}
DEALS: dict[str, Any] = {"Shuffle and deal": {"value": {}}}
PLAYS = {"Open the hand": {"value": {"card": "7D"}}}
PASSES: dict[str, Any] = {"Pass": {"value": {}}}
_BATCH_MOVE = {"game_id": "the id", "token": "its token", "move": "7D", "expected_version": 1}
BATCHES = {"Open one game": {"value": {"moves": [_BATCH_MOVE]}}}
FORKS: dict[str, Any] = {"Now": {"value": {}}, "Back to the deal": {"value": {"at_version": 1}}}
BULK_GAMES = {"Two games, dealt": {"value": {"games": [{"auto_deal": True}] * 2}}}
BULK_RECORDS = {"One record": {"value": {"game_ids": ["the id"]}}}
RESIGNATIONS: dict[str, Any] = {"My seat": {"value": {}}, "As the host": {"value": {"seat": 1}}}
REMATCHES: dict[str, Any] = {"Play again": {"value": {}}, "Decline": {"value": {"decline": True}}}
JOINS = {"Any open seat": {"value": {"name": "East"}}}
QUICK_MATCHES = {
    "Four, or bots after 20 s": {"value": {"start_after_seconds": 20, "open_seats": "expert"}}
}
SEAT_CHANGES = {
    "Rename": {"value": {"name": "West"}},
    "Step away": {"value": {"away": True}},
    "Leave it to a bot": {"value": {"bot": "heuristic"}},
}


def _links(game_id: str, *operation_ids: str) -> dict[str, Any]:
    """OpenAPI links, which tell tools where in a response to find the next request's game."""
    parameters = {"game_id": f"$response.body#{game_id}"}
    return {each: {"operationId": each, "parameters": parameters} for each in operation_ids}


_PLAY = "getLegalMoves", "deal", "playCard", "passTurn"
_READ = "getGame", "getText", "listEvents", "getRecord", "streamEvents", "getHint", "getTokens"
LINKS_FROM_A_GAME = _links("/id", *_PLAY)
LINKS_FROM_CREATION = _links(
    "/game/id",
    *_PLAY,
    *_READ,
    "joinGame",
    "updateSeat",
    "resign",
    "rematch",
    "forkGame",
    "deleteGame",
)


def response_examples() -> dict[str, object]:
    """Examples of responses, by schema name. They come from a real game, so they stay true."""
    noon, week = 1_767_268_800_000, 604_800_000
    game = Game(
        Match.new(seed="42"),
        [Occupant(name) for name in ("North", "East", "South", "West")],
        id="k3Jd9s0QpX2mZr7TbV1wYg",
        secret=b"",
        creator=b"",
        holders=[],
        created_at=noon,
        expires_at=noon + week,
    )
    game.deal(None, noon)
    game.move(parse_card("7D"), noon)
    examples: dict[str, object] = {"Event": event_view(game.new_events[-1])}
    try:
        game.move(parse_card("2D"), noon)
    except Illegal as illegal:
        examples["Problem"] = Problem(illegal.code, illegal.message).view()
    for _ in range(4):
        game.move(bots.choose("heuristic", game.match), noon)
    return examples | {"Game": game.view(game.match.hand_in_play().turn)}
