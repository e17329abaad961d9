"""One table, which plays games one after another in the way of the run's scenario."""

import asyncio
from contextlib import suppress
from itertools import zip_longest
from random import Random
from time import perf_counter
from typing import Any

from sevens_cli.loadtest.worker import games
from sevens_cli.loadtest.worker.bots import Bots
from sevens_cli.loadtest.worker.http import RECORD, BatchClient, HttpClient
from sevens_cli.loadtest.worker.pacing import Pacer
from sevens_cli.loadtest.worker.run_state import GameAbandoned, RunState
from sevens_cli.loadtest.worker.sockets import SocketClient
from sevens_client.generated.shapes import CreatedGame, Game
from sevens_engine import BadRecord
from sevens_engine.arena import Player, new_player

CHECK_EVERY = 20
"""A process replays the record of its first game, and then of one in this many."""


class Table:
    """Plays games, with its spectators, and counts them."""

    def __init__(self, state: RunState, bots: Bots, number: int) -> None:
        self._state, self._number, self._pacer = state, number, Pacer(state, number)
        self._bots, self._host, options = bots, HttpClient(state), state.options
        self._sent_at: dict[int, float] = {}
        """When the move was sent that followed each version of the game in play."""
        client = SocketClient if options.scenario == "sockets" else HttpClient
        seats = options.players if options.scenario in ("seats", "sockets") else 0
        self._seats = [client(state, self._sent_at) for _ in range(seats)]
        self._spectators = [client(state, self._sent_at) for _ in range(options.spectators)]
        self._mover = self._host
        if options.scenario == "batch":
            # Always with the same tables, so that no load steers round a request that is stuck.
            group, clients = number // options.workers // options.batch_size, state.batch_clients
            self._mover = clients[group] = clients.get(group) or BatchClient(state)
        self.ready = asyncio.Event()
        """Set once it has its first game and its connections, or has ended."""

    async def play(self) -> None:
        """Play games until the run closes."""
        state = self._state
        try:
            while not self._must_stop() and (not state.closing.is_set() or self._pacer.owes_a_move):
                with suppress(GameAbandoned):
                    await self._play_game()
        except Exception as error:
            state.abort(f"A table raised {error!r}.")
        finally:
            self.ready.set()
            self._pacer.drop_overdue()
            for client in (self._host, *self._seats, *self._spectators):
                await client.aclose()

    def _must_stop(self) -> bool:
        return self._state.halted.is_set() or self._number in self._state.leaving

    async def _play_game(self) -> None:
        state, options, counters = self._state, self._state.options, self._state.counters.run
        # The bots rotate by one seat each game, so that all sit equally often.
        first, bots = next(state.games_begun), options.bots
        self._names = names = [bots[(first + seat) % len(bots)] for seat in range(options.players)]
        seats: list[dict[str, str]] = [{} for _ in names]
        if options.scenario == "server-bots":
            names[1:] = [f"{options.server_bot} (server)" for _ in names[1:]]
            seats[1:] = [{"bot": options.server_bot} for _ in names[1:]]
        self._players: dict[int, Player] = {}
        self._tasks: list[asyncio.Task[Any]] = []
        self._sent_at.clear()
        try:
            created = await self._create(seats)
            view, tokens = created["game"], created["seat_tokens"]
            if not self.ready.is_set():  # Before the clock starts, all the clients connect.
                seated = zip_longest(self._seats + self._spectators, tokens[: len(self._seats)])
                await asyncio.gather(*(self._spawn(c.follow(view["id"], t, 0)) for c, t in seated))
                self.ready.set()
            watching = [self._spawn(_watch(each, view)) for each in self._spectators]
            tokens = [created["host_token"]] if options.scenario in ("host", "batch") else tokens
            if self._seats:
                self._pacer.start()
            players = zip(self._seats or [self._mover], tokens, strict=False)
            last, *_ = await asyncio.gather(*(self._spawn(self._sit(*p, view)) for p in players))
            counters["totals"]["games"] += 1
            counters["seats"].update(names)
            counters["wins"][names[last["winner"]]] += 1
            if watching:  # A spectator that is slow to learn of the end holds the table up.
                self._pacer.start()
                await asyncio.wait(watching, timeout=options.timeout)
                self._pacer.stop()
            if next(state.games_ended) % CHECK_EVERY == 0:
                await self._check_record(created, last)
        finally:
            self._pacer.stop()
            for task in self._tasks:
                task.cancel()
            await asyncio.gather(*self._tasks, return_exceptions=True)
            for seat, player in self._players.items():
                await self._bots.call(names[seat], player.close)

    def _spawn(self, coroutine: Any) -> asyncio.Task[Any]:
        """A task that ends with the game."""
        self._tasks.append(asyncio.create_task(coroutine))
        return self._tasks[-1]

    async def _create(self, seats: list[dict[str, str]]) -> CreatedGame:
        """A new game. The first is already under way."""
        options = self._state.options
        game = {"seats": seats, "rules": {"hands_to_win": options.hands_to_win}, "auto_deal": True}
        is_first = not self.ready.is_set()
        self._pacer.start()
        created = await self._host.create(
            game | games.game_under_way(options, self._number, Random()) if is_first else game
        )
        self._pacer.stop()
        self._moves_counted = games.moves_made(created["game"]) if is_first else 0
        totals = self._state.counters.run["totals"]
        totals.update(games_started=1, moves=self._moves_counted, setup_moves=self._moves_counted)
        self._count_moves(created["game"])
        return created

    async def _sit(self, client: HttpClient | SocketClient, token: Any, view: Game) -> Game:
        """Make the moves that a token may, to the game's end. A seat first gets its own view."""
        # Against the server's bots, the host's view of the new game does for seat 0's first move.
        must_wait = bool(self._seats)
        while True:
            while must_wait or not games.can_act(view):
                view, must_wait = await client.follow(view["id"], token), False
                self._count_moves(view)
            self._pacer.stop()
            if (seat := view["turn"]) is None:
                return view
            if self._must_stop():
                raise GameAbandoned
            name, bots = self._names[seat], self._bots
            if seat not in self._players:
                self._players[seat] = await bots.call(name, new_player, bots.loaded[name])
            choice = await bots.call(name, self._players[seat], games.seat_view(view))
            await self._pacer.wait_to_move()
            self._sent_at[view["version"]] = perf_counter()
            self._count_moves(view := await client.move(token, view, choice))

    def _count_moves(self, view: Game) -> None:
        """Count the moves that no earlier answer showed, whoever made them."""
        new = max(games.moves_made(view) - self._moves_counted, 0)
        self._moves_counted += new
        self._state.counters.run["totals"]["moves"] += new
        self._state.counters.count("moves", new)

    async def _check_record(self, created: CreatedGame, last: Game) -> None:
        self._pacer.start()
        record = await self._host.record(last["id"], created["host_token"])
        self._pacer.stop()
        self._state.counters.run["totals"]["records_checked"] += 1
        try:
            games.check_record(record, created["game"], last)
        except BadRecord as error:
            self._state.counters.count_error(RECORD, "bad_record", f"Game {last['id']}: {error}")


async def _watch(spectator: HttpClient | SocketClient, view: Game) -> None:
    while view["status"] != "finished":
        view = await spectator.follow(view["id"], "", view["version"])
