"""The scenarios. An instance of one plays one table's games, one after another."""

import random
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from time import perf_counter

import gevent

from sevens_cli.loadtest.api_client import RECORD, ApiClient, Created
from sevens_cli.loadtest.audit import check_record, moves_made
from sevens_cli.loadtest.batches import batcher_of
from sevens_cli.loadtest.bots import BotError, CheckedBot
from sevens_cli.loadtest.connection import Failure
from sevens_cli.loadtest.run_state import GameAbandoned, RunState
from sevens_engine import BadRecord, GameView

CHECK_EVERY = 20
"""A process replays the record of its first game, and then of one in this many."""


class Scenario:
    """The host moves for every seat, a request a move. The other scenarios vary this one."""

    def __init__(self, state: RunState) -> None:
        self._state = state
        self._host = ApiClient(state)
        self._clients = [self._host]
        self._seated: list[CheckedBot] = []
        self._moves_counted = 0
        self.stopping = False
        """Set it to stop before the next move."""

    def play(self) -> None:
        """Play games until the run closes, or `stopping` is set."""
        try:
            while not self._state.closing.is_set() and not self.stopping:
                with suppress(GameAbandoned):
                    self._play_game()
        finally:
            for client in self._clients:
                client.close()

    def _play_out(self, created: Created) -> GameView:
        """Play a new game to its end, and return the last view of it."""
        return self._take_turns(created.game, partial(self._host.move, created.host_token))

    def _seat_bots(self, game_number: int) -> list[dict[str, str]]:
        """Rotate the bots by one seat, so that all sit equally often. Returns `seats`."""
        bots, seats = self._state.bots, range(self._state.options.players)
        self._seated = [bots[(game_number + seat) % len(bots)] for seat in seats]
        return [{} for _ in seats]

    def _names(self) -> list[str]:
        return [bot.name for bot in self._seated]

    def _play_game(self) -> None:
        state, counters = self._state, self._state.counters
        seats = self._seat_bots(next(state.games_begun))
        rules = {"hands_to_win": state.options.hands_to_win}
        created = self._host.create({"seats": seats, "rules": rules, "auto_deal": True})
        counters.games_started += 1
        self._moves_counted = 0
        self._count_moves(created.game)
        last = self._play_out(created)
        assert last["winner"] is not None
        counters.games += 1
        counters.seats.update(self._names())
        counters.wins[self._names()[last["winner"]]] += 1
        if next(state.games_ended) % CHECK_EVERY == 0:
            self._check_record(created, last)

    def _take_turns(self, view: GameView, move: Callable[[GameView, str], GameView]) -> GameView:
        """Move for as long as each answer shows a legal move to make."""
        while view["turn"] is not None and view["you"] in (None, view["turn"]):
            self._think()
            try:
                choice = self._seated[view["turn"]].choose(view)
            except BotError as error:
                self._state.abort(str(error))
                raise GameAbandoned from None
            view = self._count_moves(move(view, choice))
        return view

    def _think(self) -> None:
        if think_ms := self._state.options.think_ms:
            self._state.halted.wait(think_ms / 1000 * random.uniform(0.5, 1.5))
        if self._state.halted.is_set() or self.stopping:
            raise GameAbandoned

    def _count_moves(self, view: GameView) -> GameView:
        """Count the moves that no earlier answer showed, whoever made them."""
        new = max(moves_made(view) - self._moves_counted, 0)
        self._moves_counted += new
        self._state.counters.moves += new
        return view

    def _check_record(self, created: Created, last: GameView) -> None:
        record = self._host.record(last["id"], created.host_token)
        self._state.counters.records_checked += 1
        try:
            check_record(record, created.game, last)
        except BadRecord as error:
            failure = Failure(200, "bad_record", f"Game {last['id']}: {error}")
            self._state.count_error(RECORD, failure)


class BatchScenario(Scenario):
    """The host moves for every seat, in requests that it shares with other tables."""

    def _play_out(self, created: Created) -> GameView:
        move = partial(batcher_of(self._state).move, created.host_token)
        return self._take_turns(created.game, move)


class ServerBotsScenario(Scenario):
    """Seat 0 is remote. The server plays the others, inside each of its requests."""

    def _seat_bots(self, game_number: int) -> list[dict[str, str]]:
        own, *others = super()._seat_bots(game_number)
        return [own, *({"bot": self._state.options.server_bot} for _ in others)]

    def _names(self) -> list[str]:
        own, *others = super()._names()
        return [own, *(f"{self._state.options.server_bot} (server)" for _ in others)]

    def _play_out(self, created: Created) -> GameView:
        # The host's view from the creation is enough for the first move.
        token = created.seat_tokens[0] or ""
        return self._take_turns(created.game, partial(self._host.move, token))


class SeatsScenario(Scenario):
    """Each seat has its own token and connection, and long-polls for its turn."""

    def __init__(self, state: RunState) -> None:
        super().__init__(state)
        self._moved_at = 0.0
        self._seats = [
            ApiClient(state, lambda: self._moved_at) for _ in range(state.options.players)
        ]
        self._clients += self._seats

    def _play_out(self, created: Created) -> GameView:
        seats = [
            gevent.spawn(self._play_seat, client, created.game["id"], token)
            for client, token in zip(self._seats, created.seat_tokens, strict=True)
        ]
        try:
            with gevent.iwait(seats) as finished:
                for seat in finished:
                    if isinstance(seat.get(), GameAbandoned):
                        raise seat.value
        finally:
            gevent.killall(seats)
        last: GameView = seats[0].value
        return last

    def _play_seat(self, client: ApiClient, game_id: str, token: str) -> GameView:
        def move(view: GameView, choice: str) -> GameView:
            self._moved_at = perf_counter()
            return client.move(token, view, choice)

        while True:
            view = self._take_turns(self._count_moves(client.get_game(game_id, token)), move)
            if view["status"] == "finished":
                return view


SCENARIO_CLASSES = {
    "host": Scenario,
    "seats": SeatsScenario,
    "server-bots": ServerBotsScenario,
    "batch": BatchScenario,
}
