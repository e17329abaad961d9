"""One table, which plays games one after another in the way of the run's scenario."""

from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import partial
from time import perf_counter
from typing import cast

import gevent
from gevent.pool import Group

from sevens_cli.loadtest.api_client import RECORD, ApiClient, Created
from sevens_cli.loadtest.audit import check_record, moves_made
from sevens_cli.loadtest.batches import MoveBatcher
from sevens_cli.loadtest.bots import Players
from sevens_cli.loadtest.pacing import Pacer
from sevens_cli.loadtest.run_state import GameAbandoned, RunState
from sevens_cli.loadtest.sockets import SocketClient
from sevens_engine import BadRecord, GameView
from sevens_engine.text import printable

CHECK_EVERY = 20
"""A process replays the record of its first game, and then of one in this many."""


class Scenario:
    """Plays one table's games, with its spectators, and counts them."""

    def __init__(self, state: RunState, pacer: Pacer, batcher: MoveBatcher) -> None:
        self._state, self._pacer, self._batcher = state, pacer, batcher
        self._host, options = ApiClient(state), state.options
        self._sent_at: dict[int, float] = {}
        """When the move was sent that followed each version of the game in play."""
        client = SocketClient if options.scenario == "sockets" else ApiClient
        seats = options.players if options.scenario in ("seats", "sockets") else 0
        self._seats = [client(state, self._sent_at) for _ in range(seats)]
        self._spectators = [client(state, self._sent_at) for _ in range(options.spectators)]

    def play(self) -> None:
        """Play games until the run closes, or the pacer stops."""
        with ExitStack() as stack:
            for client in (self._host, *self._seats, *self._spectators):
                stack.callback(client.close)
            while not self._state.closing.is_set() and not self._pacer.stopping:
                with suppress(GameAbandoned), ExitStack() as at_game_end:
                    self._play_game(at_game_end)

    def _play_game(self, at_end: ExitStack) -> None:
        state, options, counters = self._state, self._state.options, self._state.counters.run
        # The bots rotate by one seat each game, so that all sit equally often.
        first = next(state.games_begun)
        bots = [state.bots[(first + seat) % len(state.bots)] for seat in range(options.players)]
        names = [name for name, _ in bots]
        seats: list[dict[str, str]] = [{} for _ in bots]
        if options.scenario == "server-bots":
            names[1:] = [f"{options.server_bot} (server)" for _ in bots[1:]]
            seats[1:] = [{"bot": options.server_bot} for _ in bots[1:]]
        self._players = Players(bots, options.timeout, state.abort_for_bot)
        self._followers, self._moves_counted = Group(), 0
        for end in (self._players.close, self._pacer.stop, self._followers.kill):
            at_end.callback(end)
        self._sent_at.clear()

        self._pacer.start()
        rules = {"hands_to_win": options.hands_to_win}
        created = self._host.create({"seats": seats, "rules": rules, "auto_deal": True})
        self._pacer.stop()
        counters["totals"]["games_started"] += 1
        self._count_moves(created.game)
        for spectator in self._spectators:
            self._followers.spawn(_watch, spectator, created.game)
        last = self._play_out(created)
        assert last["winner"] is not None
        counters["totals"]["games"] += 1
        counters["seats"].update(names)
        counters["wins"][names[last["winner"]]] += 1
        self._followers.join(timeout=options.timeout, raise_error=True)
        if next(state.games_ended) % CHECK_EVERY == 0:
            self._check_record(created, last)

    def _play_out(self, created: Created) -> GameView:
        """Play a new game to its end, and return the last view of it."""
        if self._seats:
            return self._play_from_each_seat(created)
        scenario = self._state.options.scenario
        # Against the server's bots, the host's view from the creation does for seat 0's first move.
        token = created.seat_tokens[0] if scenario == "server-bots" else created.host_token
        client = self._batcher if scenario == "batch" else self._host
        return self._take_turns(created.game, partial(client.move, token or ""))

    def _play_from_each_seat(self, created: Created) -> GameView:
        self._pacer.start()
        clients = zip(self._seats, created.seat_tokens, strict=True)
        seats = [self._followers.spawn(self._sit, created.game["id"], *each) for each in clients]
        with gevent.iwait(seats) as finished:
            for seat in finished:
                if isinstance(last := seat.get(), GameAbandoned):
                    raise last
        return cast(GameView, last)

    def _sit(self, game_id: str, client: ApiClient | SocketClient, token: str) -> GameView:
        while True:
            view = self._count_moves(client.wait_for_turn(game_id, token))
            view = self._take_turns(view, partial(client.move, token))
            if view["status"] == "finished":
                return view

    def _take_turns(self, view: GameView, move: Callable[[GameView, str], GameView]) -> GameView:
        """Move for as long as each answer shows a legal move to make."""
        while view["turn"] is not None and view["you"] in (None, view["turn"]):
            self._pacer.stop()
            if self._state.halted.is_set():  # Or a bot that hangs would do so at every table.
                raise GameAbandoned
            began = perf_counter()
            choice = self._players.choose(view["turn"], view)
            self._state.counters.count("bot_seconds", perf_counter() - began)
            self._pacer.wait_to_move()
            self._sent_at[view["version"]] = perf_counter()
            view = self._count_moves(move(view, choice))
        if view["turn"] is None:
            self._pacer.stop()
        return view

    def _count_moves(self, view: GameView) -> GameView:
        """Count the moves that no earlier answer showed, whoever made them."""
        new = max(moves_made(view) - self._moves_counted, 0)
        self._moves_counted += new
        self._state.counters.run["totals"]["moves"] += new
        self._state.counters.count("moves", new)
        return view

    def _check_record(self, created: Created, last: GameView) -> None:
        self._pacer.start()
        record = self._host.record(last["id"], created.host_token)
        self._pacer.stop()
        self._state.counters.run["totals"]["records_checked"] += 1
        try:
            check_record(record, created.game, last)
        except BadRecord as error:
            detail = printable(f"Game {last['id']}: {error}")
            self._state.count_error("bad_record", detail, RECORD)


def _watch(spectator: ApiClient | SocketClient, view: GameView) -> None:
    while view["status"] != "finished":
        view = spectator.watch(view["id"], view["version"])
