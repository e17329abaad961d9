"""The result of a finished game."""

from collections.abc import Iterator
from typing import TypedDict

from sevens_engine.events import Millis, to_the_millisecond, to_the_second
from sevens_engine.rules import RulesView
from sevens_engine.views import rules_view
from sevens_service.games.game import Game
from sevens_service.games.repository import Repository
from sevens_service.games.roster import Holder, Tenure
from sevens_service.storage import GameDamaged


class Player(TypedDict):
    """One holder of a seat. The figures are for that holder's time in it."""

    seat: int
    user_id: str | None
    name: str | None
    bot: str | None
    won: bool
    left: bool
    hands_won: int
    points: int
    missed_turns: int


class Result(TypedDict):
    """As the API shows it."""

    seq: int | None
    game_id: str
    tag: str | None
    leaderboard: str | None
    metadata: dict[str, str]
    rules: RulesView
    created_at: str
    finished_at: str
    winner: int | None
    ended_by: str | None
    players: list[Player]


async def read_result(game: Game, repository: Repository) -> Result:
    """A finished game's result, with no `seq`."""
    return {
        "seq": None,
        "game_id": game.pending_result or game.id,
        "tag": game.tag,
        "leaderboard": game.options.leaderboard,
        "metadata": dict(game.options.metadata),
        "rules": rules_view(game.match.rules),
        "created_at": to_the_second(game.created_at),
        "finished_at": to_the_millisecond(await _finished_at(game, repository)),
        "winner": game.match.winner,
        "ended_by": game.match.ended_by,
        "players": [each for seat in range(game.match.players) for each in _players(game, seat)],
    }


async def _finished_at(game: Game, repository: Repository) -> Millis:
    """The end is nearly always the last event, but a rematch or a new token may follow it."""
    for after in (game.version - 1, 0):
        for event in await repository.read_log(game, after, game.version):
            if event.type == "game_ended":
                return event.at
    raise GameDamaged


def _players(game: Game, seat: int) -> Iterator[Player]:
    """Everyone who has held a seat since the first deal, in order."""
    leavers = [tenure for tenure in game.roster.leavers if tenure.seat == seat]
    # The resignation that ends a game leaves nothing for a stand-in to play.
    has_ended_it = game.match.ended_by == "resignation" and game.roster.leavers[-1].seat == seat
    last = None if has_ended_it else game.tenure(seat)
    before = Tenure(seat, Holder(None, None, None), 0, 0, 0)
    for tenure in filter(None, [*leavers, last]):
        user_id, name, bot = tenure.holder
        yield {
            "seat": seat,
            "user_id": user_id,
            # A seat that is handed to a bot keeps its name, but what the bot wins is its own.
            "name": None if bot and name == before.holder.name else name,
            "bot": bot,
            "won": tenure is last and seat == game.match.winner,
            "left": tenure is not last,
            "hands_won": tenure.hands_won - before.hands_won,
            "points": tenure.points - before.points,
            "missed_turns": tenure.missed_turns - before.missed_turns,
        }
        before = tenure
