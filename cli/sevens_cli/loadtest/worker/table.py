"""One table, which plays games one after another in the way of the run's scenario."""

import asyncio
from contextlib import suppress
from itertools import zip_longest
from random import Random
from time import perf_counter
from typing import Any

from sevens_cli.loadtest.worker.bots import BotFailed, seat_view
from sevens_cli.loadtest.worker.games import check_record, game_under_way, moves_made
from sevens_cli.loadtest.worker.http import RECORD, Created, HttpClient, MoveBatcher
from sevens_cli.loadtest.worker.pacing import Pacer
from sevens_cli.loadtest.worker.run_state import GameAbandoned, RunState
from sevens_cli.loadtest.worker.sockets import SocketClient
from sevens_engine import BadRecord, GameView
from sevens_engine.arena import Player
from sevens_engine.text import printable

CHECK_EVERY = 20
"""A process replays the record of its first game, and then of one in this many."""


class Table:
    """Plays games, with its spectators, and counts them."""

    def __init__(self, state: RunState, number: int) -> None:
        self._state, self._number, self._pacer = state, number, Pacer(state, number)
        self._host, options = HttpClient(state), state.options
        self._sent_at: dict[int, float] = {}
        """When the move was sent that followed each version of the game in play."""
        client = SocketClient if options.scenario == "sockets" else HttpClient
        seats = options.players if options.scenario in ("seats", "sockets") else 0
        self._seats = [client(state, self._sent_at) for _ in range(seats)]
        self._spectators = [client(state, self._sent_at) for _ in range(options.spectators)]
        self._mover: HttpClient | MoveBatcher = self._host
        if options.scenario == "batch":
            # Always with the same tables, so that no load steers round a request that is stuck.
            group = number // options.workers // options.batch_size
            self._mover = state.batchers[group] = state.batchers.get(group) or MoveBatcher(state)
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
            state.abort(
                str(error) if isinstance(error, BotFailed) else f"A table raised {error!r}."
            )
        finally:
            self.ready.set()
            self._pacer.drop_overdue()
            for client in (self._host, *self._seats, *self._spectators):
                await client.close()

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
            watching = [self._spawn(_watch(each, created.game)) for each in self._spectators]
            last = await self._play_out(created)
            assert last["winner"] is not None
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
                await state.bots.call(names[seat], player.close)

    def _spawn(self, coroutine: Any) -> asyncio.Task[Any]:
        """A task that ends with the game."""
        self._tasks.append(asyncio.create_task(coroutine))
        return self._tasks[-1]

    async def _create(self, seats: list[dict[str, str]]) -> Created:
        """A new game. The first is already under way, and its clients connect before it goes on."""
        options = self._state.options
        game = {"seats": seats, "rules": {"hands_to_win": options.hands_to_win}, "auto_deal": True}
        is_first = not self.ready.is_set()
        self._pacer.start()
        created = await self._host.create(
            game | game_under_way(options, self._number, Random()) if is_first else game
        )
        self._pacer.stop()
        self._moves_counted = moves_made(created.game) if is_first else 0
        totals = self._state.counters.run["totals"]
        totals.update(games_started=1, moves=self._moves_counted, setup_moves=self._moves_counted)
        if is_first:
            clients = zip_longest(
                self._seats + self._spectators, created.seat_tokens[: len(self._seats)]
            )
            await asyncio.gather(
                *(self._spawn(c.connect(created.game["id"], t or "")) for c, t in clients)
            )
            self.ready.set()
        self._count_moves(created.game)
        return created

    async def _play_out(self, created: Created) -> GameView:
        """Play a new game to its end, and return the last view of it."""
        if self._seats:
            self._pacer.start()
            clients = zip(self._seats, created.seat_tokens, strict=True)
            seats = [self._spawn(self._sit(created.game["id"], *each)) for each in clients]
            last: GameView = (await asyncio.gather(*seats))[0]
            return last
        # Against the server's bots, the host's view from the creation does for seat 0's first move.
        is_solo = self._state.options.scenario == "server-bots"
        token = created.seat_tokens[0] if is_solo else created.host_token
        return await self._take_turns(created.game, self._mover, token)

    async def _sit(self, game_id: str, client: HttpClient | SocketClient, token: Any) -> GameView:
        while True:
            view = self._count_moves(await client.wait_for_turn(game_id, token))
            view = await self._take_turns(view, client, token)
            if view["status"] == "finished":
                return view

    async def _take_turns(
        self, view: GameView, client: HttpClient | SocketClient | MoveBatcher, token: Any
    ) -> GameView:
        """Move for as long as each answer shows a legal move to make."""
        bots = self._state.bots
        while (seat := view["turn"]) is not None and view["you"] in (None, seat):
            self._pacer.stop()
            if self._must_stop():
                raise GameAbandoned
            if seat not in self._players:
                self._players[seat] = await bots.new_player(self._names[seat])
            choice = await bots.call(self._names[seat], self._players[seat], seat_view(view))
            await self._pacer.wait_to_move()
            self._sent_at[view["version"]] = perf_counter()
            view = self._count_moves(await client.move(token, view, choice))
        if seat is None:
            self._pacer.stop()
        return view

    def _count_moves(self, view: GameView) -> GameView:
        """Count the moves that no earlier answer showed, whoever made them."""
        new = max(moves_made(view) - self._moves_counted, 0)
        self._moves_counted += new
        self._state.counters.run["totals"]["moves"] += new
        self._state.counters.count("moves", new)
        return view

    async def _check_record(self, created: Created, last: GameView) -> None:
        self._pacer.start()
        record = await self._host.record(last["id"], created.host_token)
        self._pacer.stop()
        self._state.counters.run["totals"]["records_checked"] += 1
        try:
            check_record(record, created.game, last)
        except BadRecord as error:
            detail = printable(f"Game {last['id']}: {error}")
            self._state.counters.count_error(RECORD, "bad_record", detail)


async def _watch(spectator: HttpClient | SocketClient, view: GameView) -> None:
    while view["status"] != "finished":
        view = await spectator.watch(view["id"], view["version"])
