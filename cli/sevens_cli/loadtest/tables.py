"""A table plays one game after another. Each scenario is a kind of table."""

import random
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from time import perf_counter

import gevent

from sevens_cli.loadtest import routes
from sevens_cli.loadtest.audit import check_record, moves_made
from sevens_cli.loadtest.batches import Batches
from sevens_cli.loadtest.caller import Caller, Created
from sevens_cli.loadtest.connection import Failure
from sevens_cli.loadtest.players import Foul, Player
from sevens_cli.loadtest.room import Abandoned, Room
from sevens_engine import BadRecord, GameView

CHECK_EVERY = 20
"""A process replays the record of its first game, and then of one in so many."""


class Table(ABC):
    """Plays until the room closes, or it is told to leave."""

    def __init__(self, room: Room) -> None:
        self._room = room
        self._host = Caller(room)
        self._callers = [self._host]
        self._seated: list[Player] = []
        self._moves_counted = 0
        self._leaving = False

    def play(self) -> None:
        try:
            while not self._room.closing.is_set() and not self._leaving:
                with suppress(Abandoned):
                    self._play_game()
        except Foul as foul:
            self._room.cut_short(str(foul))
        finally:
            for caller in self._callers:
                caller.hang_up()

    def leave(self) -> None:
        """Stop before the next move."""
        self._leaving = True

    @abstractmethod
    def _play_out(self, created: Created) -> GameView:
        """Play a new game to its end, and return the last view of it."""

    def _seat_players(self, game_number: int) -> list[dict[str, str]]:
        """Move the bots round by one, so that all sit equally often. Returns `seats`."""
        players, seats = self._room.players, range(self._room.plan.players)
        self._seated = [players[(game_number + seat) % len(players)] for seat in seats]
        return [{} for _ in seats]

    def _names(self) -> list[str]:
        return [player.name for player in self._seated]

    def _play_game(self) -> None:
        room, tally = self._room, self._room.tally
        seats = self._seat_players(next(room.games_begun))
        rules = {"hands_to_win": room.plan.hands_to_win}
        created = self._host.create({"seats": seats, "rules": rules, "auto_deal": True})
        tally.games_started += 1
        self._moves_counted = 0
        self._count_moves(created.game)
        last = self._play_out(created)
        assert last["winner"] is not None
        tally.games += 1
        tally.seats.update(self._names())
        tally.wins[self._names()[last["winner"]]] += 1
        if next(room.games_ended) % CHECK_EVERY == 0:
            self._check_record(created, last)

    def _take_turns(self, view: GameView, move: Callable[[GameView, str], GameView]) -> GameView:
        """Move for as long as each answer shows a legal move to make."""
        while view["turn"] is not None and view["you"] in (None, view["turn"]):
            self._think()
            choice = self._seated[view["turn"]].choose(view)
            view = self._count_moves(move(view, choice))
        return view

    def _think(self) -> None:
        if think_ms := self._room.plan.think_ms:
            self._room.halted.wait(think_ms / 1000 * random.uniform(0.5, 1.5))
        if self._room.halted.is_set() or self._leaving:
            raise Abandoned

    def _count_moves(self, view: GameView) -> GameView:
        """Count the moves that no earlier answer showed, whoever made them."""
        new = max(moves_made(view) - self._moves_counted, 0)
        self._moves_counted += new
        self._room.tally.moves += new
        return view

    def _check_record(self, created: Created, last: GameView) -> None:
        record = self._host.record(last["id"], created.host_token)
        self._room.tally.records_checked += 1
        try:
            check_record(record, created.game, last)
        except BadRecord as error:
            failure = Failure(200, "bad_record", f"Game {last['id']}: {error}")
            self._room.count_error(routes.RECORD, failure)


class HostTable(Table):
    """The host moves for every seat, a request a move."""

    def _play_out(self, created: Created) -> GameView:
        return self._take_turns(created.game, partial(self._host.move, created.host_token))


class BatchTable(Table):
    """The host moves for every seat, in requests that it shares with other tables."""

    def __init__(self, room: Room, batches: Batches) -> None:
        super().__init__(room)
        self._batches = batches

    def _play_out(self, created: Created) -> GameView:
        return self._take_turns(created.game, partial(self._batches.move, created.host_token))


class ServerBotsTable(Table):
    """Seat 0 is remote. The server plays the others, inside each of its requests."""

    def _seat_players(self, game_number: int) -> list[dict[str, str]]:
        own, *others = super()._seat_players(game_number)
        return [own, *({"bot": self._room.plan.server_bot} for _ in others)]

    def _names(self) -> list[str]:
        own, *others = super()._names()
        return [own, *(f"{self._room.plan.server_bot} (server)" for _ in others)]

    def _play_out(self, created: Created) -> GameView:
        # The host's view from the creation is enough for the first move.
        token = created.seat_tokens[0] or ""
        return self._take_turns(created.game, partial(self._host.move, token))


class SeatsTable(Table):
    """Each seat has its own token and connection, and long-polls for its turn."""

    def __init__(self, room: Room) -> None:
        super().__init__(room)
        self._moved_at = 0.0
        self._seats = [Caller(room, lambda: self._moved_at) for _ in range(room.plan.players)]
        self._callers += self._seats

    def _play_out(self, created: Created) -> GameView:
        seats = [
            gevent.spawn(self._sit, caller, created.game["id"], token)
            for caller, token in zip(self._seats, created.seat_tokens, strict=True)
        ]
        try:
            with gevent.iwait(seats) as leavers:
                for seat in leavers:
                    if isinstance(seat.value, Exception):
                        raise seat.value
        finally:
            gevent.killall(seats)
        last: GameView = seats[0].value
        return last

    def _sit(self, caller: Caller, game_id: str, token: str) -> GameView | Exception:
        def move(view: GameView, choice: str) -> GameView:
            self._moved_at = perf_counter()
            return caller.move(token, view, choice)

        try:
            while True:
                view = self._take_turns(self._count_moves(caller.look(game_id, token)), move)
                if view["status"] == "finished":
                    return view
        except Exception as error:
            return error  # If it were raised, gevent would print its traceback.


def table_maker(room: Room) -> Callable[[], Table]:
    """What makes the tables of this room's scenario."""
    makers: dict[str, Callable[[Room], Table]] = {
        "host": HostTable,
        "seats": SeatsTable,
        "server-bots": ServerBotsTable,
        "batch": partial(BatchTable, batches=Batches(room)),
    }
    return partial(makers[room.plan.scenario], room)
