"""A bot that plays a match against the server's own.

python examples/bot.py                            over HTTP, at SEVENS_URL
sevens arena examples/bot.py:choose heuristic     the same function, with no server
"""

from sevens_client import GameView, Sevens


def choose(view: GameView) -> str:
    """Play in the suit that we hold most of, since that frees most of our own cards."""
    held = next(seat["cards"] for seat in view["seats"] if seat["cards"])
    suits = [card[-1] for card in held]
    return max(view["legal_moves"]["cards"], key=lambda card: suits.count(card[-1]), default="pass")


if __name__ == "__main__":
    with Sevens() as sevens:
        game = sevens.create_game(
            seats=[{"name": "Long suit"}, {"bot": "random"}, {"bot": "heuristic"}],
            rules={"hands_to_win": 3},
        )
        view = game.seat(0).run(choose)
    for seat in view["seats"]:
        print(f"{seat['name'] or seat['bot']}: {seat['hands_won']} of {view['hand_number']} hands")
    print(f"Seat {view['winner']} wins.")
