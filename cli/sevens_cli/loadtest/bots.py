"""Calls a load test's bots with their seat's view alone, and checks their moves."""

from reprlib import repr as brief

from sevens_engine import GameView, Malformed
from sevens_engine.arena import load_bot
from sevens_engine.arena.errors import describe
from sevens_engine.cards import name, parse_move


class BotError(Exception):
    """A bot raised, or chose a move that is not legal."""


class CheckedBot:
    """A bot whose moves are checked before they are sent. Raises `BadBot` if it cannot load."""

    def __init__(self, spec: str) -> None:
        self.name = spec
        self._bot = load_bot(spec)

    def choose(self, view: GameView) -> str:
        """A legal card in its short form, or `"pass"`, for the seat on turn."""
        options = view["legal_moves"]
        legal = options["cards"] + ["pass"] * options["can_pass"]
        try:
            answer = self._bot(seat_view(view))
        except (Exception, SystemExit) as error:
            raise BotError(f"The bot {self.name} raised {describe(error)}.") from None
        try:
            if (move := name(parse_move(answer))) in legal:
                return move
        except Malformed:
            pass
        raise BotError(
            f"The bot {self.name} returned {brief(answer)}, "
            f"when its legal moves were: {', '.join(legal)}."
        )


def seat_view(view: GameView) -> GameView:
    """What the service would show the seat on turn, from that seat's view or the host's."""
    turn = view["turn"]
    return {
        "id": view["id"],
        "status": view["status"],
        "version": view["version"],
        "you": turn,
        "rules": view["rules"],
        "auto_deal": view["auto_deal"],
        "auto_pass": view["auto_pass"],
        "turn_seconds": view["turn_seconds"],
        "metadata": None,
        "hand_number": view["hand_number"],
        "dealer": view["dealer"],
        "stacked": view["stacked"],
        "opener": view["opener"],
        "turn": turn,
        "turn_deadline": view["turn_deadline"],
        "layout": view["layout"],
        "moves": view["moves"],
        "seats": [
            {
                "seat": seat["seat"],
                "name": seat["name"],
                "bot": seat["bot"],
                "open": seat["open"],
                "card_count": seat["card_count"],
                "cards": seat["cards"] if seat["seat"] == turn else None,
                "passes_left": seat["passes_left"] if seat["seat"] == turn else None,
                "hands_won": seat["hands_won"],
                "points": seat["points"],
            }
            for seat in view["seats"]
        ],
        "legal_moves": view["legal_moves"],
        "last_hand": view["last_hand"],
        "winner": view["winner"],
        "next_game_id": view["next_game_id"],
        "seed": None,
        "seed_sha256": view["seed_sha256"],
        "created_at": view["created_at"],
        "expires_at": view["expires_at"],
    }
