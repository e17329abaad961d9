"""A game against bots, with no server."""

from collections.abc import Sequence

from sevens_cli.terminal.table import News
from sevens_engine import GameView, Match, Occupant, Record, bots, record_of, view_of, views
from sevens_engine.cards import PASS, Move, name, parse_move


class LocalTable:
    """The player has seat 0, and bots have the rest."""

    def __init__(self, match: Match, occupants: Sequence[Occupant]) -> None:
        self._match = match
        self._occupants = occupants
        self._news: list[News] = []

    def look(self) -> tuple[list[News], GameView]:
        news, self._news = self._news, []
        return news, view_of(self._match, 0, views.Table(occupants=self._occupants))

    def wait(self) -> None:
        assert self._match.turn is not None
        bot = self._occupants[self._match.turn].bot
        assert bot
        self._apply(bots.choose(bot, self._match))

    def deal(self) -> None:
        self._match.deal()
        self._news.append(News("dealt", self._match.dealer))

    def move(self, move: str) -> None:
        self._apply(parse_move(move))

    def rematch(self) -> None:
        ended = self._match
        dealer = (ended.dealer + 1) % ended.players
        self._match = Match.new(ended.players, rules=ended.rules, dealer=dealer)

    def record(self) -> Record:
        return record_of(self._match, occupants=self._occupants)

    def _apply(self, move: Move) -> None:
        match, seat = self._match, self._match.turn
        match.apply(move)
        self._news.append(
            News("passed", seat) if move == PASS else News("played", seat, name(move))
        )
        if match.status != "playing" and match.last_hand:
            self._news.append(News("hand_ended", seat, result=views.result_view(match.last_hand)))
