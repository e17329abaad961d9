"""Play 300 games at once at SEVENS_URL, with one request for a move in all of them."""

from sevens_client import GameView, Sevens

GAMES = 300


def choose(view: GameView) -> str:
    return next(iter(view["legal_moves"]["cards"]), "pass")


with Sevens() as sevens:
    seats = [
        sevens.create_game(seats=[{}, {"bot": "random"}], seed=seed, auto_deal=True).seat(0)
        for seed in range(GAMES)
    ]
    views = {seat: seat.view() for seat in seats}
    batches = 0
    # The server's bots move inside each request, so a game is either our turn or over.
    while moves := {seat: choose(view) for seat, view in views.items() if view["turn"] == 0}:
        batches += 1
        for seat, (view, error) in sevens.make_moves(moves).items():
            if error or not view:
                raise SystemExit(f"Game {seat.id}: {error}")
            views[seat] = view

wins = sum(view["winner"] == 0 for view in views.values())
print(f"Won {wins} of {GAMES} games, in {batches} batches.")
