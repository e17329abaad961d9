"""Play 200 games at once at SEVENS_URL: one request makes them all, and one moves in them all."""

from sevens_client import Game, GameView, Sevens

GAMES = 200


def choose(view: GameView) -> str:
    return next(iter(view["legal_moves"]["cards"]), "pass")


with Sevens() as sevens:
    views: dict[Game, GameView] = {}
    for game, error in sevens.create_games(
        {
            "seats": [{}, {"bot": "random"}, {"bot": "random"}, {"bot": "random"}],
            "seed": seed,
            "auto_deal": True,
            "auto_pass": True,
        }
        for seed in range(GAMES)
    ):
        if not game or not game.last_view:
            raise SystemExit(f"A game was refused: {error}")
        views[game] = game.last_view

    batches = 0
    # The server's bots move inside each request, so a game is either our turn or over.
    while moves := {game: choose(view) for game, view in views.items() if view["turn"] == 0}:
        batches += 1
        for game, (view, error) in sevens.make_moves(moves).items():
            if error or not view:
                raise SystemExit(f"Game {game.id}: {error}")
            views[game] = view

    records = [record for record, _ in sevens.get_records(game.id for game in views) if record]

wins = sum(record["winner"] == 0 for record in records)
print(f"Won {wins} of {len(records)} games, in {batches} batches.")
