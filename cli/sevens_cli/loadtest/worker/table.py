"""One table, which plays games one after another in the way of the run's scenario."""

import asyncio
from collections.abc import Iterable
from functools import cache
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
        self._state, self._bots, self._number = state, bots, number
        self._options = options = state.options
        self._counters = state.counters
        self._pacer = Pacer(state, number)
        self._sent_at: dict[int, float] = {}
        """When the move was sent that followed each version of the game in play."""
        client = SocketClient if options.scenario == "sockets" else HttpClient
        seats = options.players if options.scenario in ("seats", "sockets") else 0
        self._seats = [client(state, self._sent_at) for _ in range(seats)]
        self._spectators = [client(state, self._sent_at) for _ in range(options.spectators)]
        self._host = self._mover = HttpClient(state, {})
        if options.scenario == "batch":
            # Always with the same tables, so that no load steers round a request that is stuck.
            self._mover = _batch_client(state, number // options.workers // options.batch_size)
        self.ready = asyncio.Event()
        """Set once it has its first game and its connections, or has ended."""

    async def play(self) -> None:
        """Play games until the run closes."""
        state = self._state
        try:
            while not self._must_stop() and (not state.closing.is_set() or self._pacer.owes_a_move):
                try:
                    await self._play_game()
                except* GameAbandoned:
                    pass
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
        # The bots rotate by one seat each game, so that all sit equally often.
        first, bots = next(self._state.games_begun), self._options.bots
        self._names = [bots[(first + seat) % len(bots)] for seat in range(self._options.players)]
        self._players: dict[int, Player] = {}
        self._sent_at.clear()
        try:
            self._pacer.start()
            created = await self._create()
            last = await self._play_to_end(created)
            self._pacer.stop()
            if next(self._state.games_ended) % CHECK_EVERY == 0:
                self._pacer.start()
                await self._check_record(created, last)
        finally:
            self._pacer.stop()
            for seat, player in self._players.items():
                await self._bots.call(self._names[seat], player.close)

    async def _create(self) -> CreatedGame:
        """A new game. The first is already under way."""
        options, is_first = self._options, not self.ready.is_set()
        seats: list[dict[str, str]] = [{}] * options.players
        if options.scenario == "server-bots":
            seats[1:] = [{"bot": options.server_bot}] * (options.players - 1)
            self._names[1:] = [f"{options.server_bot} (server)"] * (options.players - 1)
        game = {"seats": seats, "rules": {"hands_to_win": options.hands_to_win}, "auto_deal": True}
        if is_first:
            game |= games.game_under_way(options, self._number, Random())
        created = await self._host.create(game)
        self._counters.count("games_started")
        self._moves_counted = 0
        self._count(created["game"], "setup_moves" if is_first else "moves")
        return created

    async def _play_to_end(self, created: CreatedGame) -> Game:
        """The last view, once every seat and spectator has had it."""
        view, tokens = created["game"], [token for token in created["seat_tokens"] if token]
        if self._options.scenario in ("host", "batch"):
            tokens = [created["host_token"]]
        clients = [*zip(self._seats or [self._mover], tokens, strict=True)]
        clients += [(spectator, "") for spectator in self._spectators]
        views = [view] * len(clients)
        if self._seats or not self.ready.is_set():  # All connect before the clock starts.
            views = await _together(client.join(token, view) for client, token in clients)
        self.ready.set()
        last, *_ = await _together(map(self._sit, clients, views))
        return last

    async def _sit(self, place: tuple[HttpClient | SocketClient, str], view: Game) -> Game:
        """Make the moves that a token may, to the game's end. A spectator has no token."""
        client, token = place
        while view["status"] != "finished":
            if token and games.can_act(view):
                view = await client.move(token, view, await self._choose(view))
            else:
                view = await client.follow(token, view)
            self._count(view)
        return view

    async def _choose(self, view: Any) -> Any:
        """The bot's move for the seat on turn, once it is due."""
        self._pacer.stop()
        if self._must_stop():
            raise GameAbandoned
        seat, bots = view["turn"], self._bots
        name = self._names[seat]
        if seat not in self._players:
            self._players[seat] = await bots.call(name, new_player, bots.loaded[name])
        choice = await bots.call(name, self._players[seat], games.seat_view(view))
        await self._pacer.wait_to_move()
        self._sent_at[view["version"]] = perf_counter()
        return choice

    def _count(self, view: Any, event: str = "moves") -> None:
        """Count the moves that no earlier answer showed, whoever made them, and any ending."""
        if (new := games.moves_made(view) - self._moves_counted) <= 0:
            return
        self._moves_counted += new
        self._counters.count(event, new)
        if view["status"] == "finished":
            self._counters.count("games")
            self._counters.run["seats"].update(self._names)
            self._counters.run["wins"][self._names[view["winner"]]] += 1

    async def _check_record(self, created: CreatedGame, last: Game) -> None:
        record = await self._host.record(created["host_token"], last["id"])
        self._counters.count("records_checked")
        try:
            games.check_record(record, created["game"], last)
        except BadRecord as error:
            self._counters.count_error(RECORD, "bad_record", f"Game {last['id']}: {error}")


@cache
def _batch_client(state: RunState, group: int) -> BatchClient:
    return BatchClient(state)


async def _together(coroutines: Iterable[Any]) -> list[Game]:
    """Run them all to their ends, or until one fails."""
    async with asyncio.TaskGroup() as group:
        tasks = [*map(group.create_task, coroutines)]
    return [task.result() for task in tasks]
