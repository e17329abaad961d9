"""The document's example answers. They come from a real game, so they cannot drift."""

from sevens_engine import Illegal, Match, Occupant, bots
from sevens_engine.cards import parse_card
from sevens_service.events import event_view
from sevens_service.game import Game, Options
from sevens_service.problems import Problem

_NOON = 1_767_268_800_000
_WEEK = 604_800_000


def _examples() -> dict[str, object]:
    occupants = [Occupant(name) for name in ("North", "East", "South", "West")]
    match, options = Match.new(seed="42"), Options(False, False, None, {})
    game = Game.new("k3Jd9s0QpX2mZr7TbV1wYg", b"", b"", match, options, occupants, _NOON)
    game.expires_at = _NOON + _WEEK
    game.deal(None, _NOON)
    game.move(parse_card("7D"), _NOON)
    examples: dict[str, object] = {"Event": event_view(game.new_events[-1])}
    try:
        game.move(parse_card("2D"), _NOON)
    except Illegal as illegal:
        examples["Problem"] = Problem(illegal.code, illegal.message).view()
    for _ in range(4):
        game.move(bots.choose("heuristic", match), _NOON)
    return examples | {"Game": game.view(match.hand_in_play().turn)}


EXAMPLES = _examples()
