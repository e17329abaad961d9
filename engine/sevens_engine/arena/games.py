"""Deals and plays whole games between entrants, for the arena and for tournaments."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from time import monotonic
from typing import Any

from sevens_engine.arena import rng
from sevens_engine.arena.errors import BotFailed, BotFault
from sevens_engine.arena.faults import Fault
from sevens_engine.arena.hosting.generators import generators_restored
from sevens_engine.arena.hosting.loading import load_bot
from sevens_engine.arena.hosting.players import Player, new_player, scope_of
from sevens_engine.arena.hosting.process_bots import ProcessBot
from sevens_engine.arena.hosting.scopes import Scope, scope_restored
from sevens_engine.arena.hosting.turn_views import TurnViews
from sevens_engine.arena.jobs import Activity
from sevens_engine.bots import STRATEGIES, Strategy, move_by
from sevens_engine.bots.own import OwnBot
from sevens_engine.cards import CARDS, PASS, Move
from sevens_engine.hand import Hand
from sevens_engine.records import record_of
from sevens_engine.rules import HouseRules
from sevens_engine.search.match import Match
from sevens_engine.shuffle import digest
from sevens_engine.text import printable
from sevens_engine.views import SPECTATOR, Occupant, ViewContext, view_of


class Entrant:
    """A bot in a run, loaded with `options`. A built-in has a `strategy`, which needs no view."""

    def __init__(
        self,
        number: int,
        name: str,
        bot: str | OwnBot,
        strategies: Mapping[str, Strategy] = STRATEGIES,
        **options: Any,
    ) -> None:
        self.number, self.name = number, name
        self.move_ms: int | None = options.get("move_ms")
        self.strategy = strategies.get(bot) if isinstance(bot, str) else None
        self.occupant = Occupant(printable(name), str(bot) if self.strategy else None)
        self.bot = load_bot(bot, **options) if isinstance(bot, str) else bot
        self.scope = scope_of(self.bot)
        self.in_process = not isinstance(self.bot, ProcessBot)


class GameRunner:
    """Plays a run's games, with the same deals and rolls as the kernel.

    With `forfeits`, `random` stands in for a bot at fault. Without, a fault raises `BotFailed`.
    """

    def __init__(
        self, players: int, rules: HouseRules, seed: str, forfeits: bool, activity: Activity
    ) -> None:
        self.new_match = Match.new(players, rules=rules, seed=seed, dealer=players - 1)
        self.forfeits, self.activity = forfeits, activity
        self.key = rng.key_of(seed)
        self.outer_scope: Scope

    @contextmanager
    def running(self) -> Iterator[None]:
        """Call `play` inside this, which gives the caller back its folder and its generators."""
        with scope_restored() as self.outer_scope, generators_restored():
            yield

    def play(self, number: int, order: Sequence[Entrant]) -> "SeatedGame":
        """Play a game, on a deal of its own. In game `n`, the bots in `order` move `n` seats on."""
        players = len(order)
        game = SeatedGame(self, number, [order[seat - number % players] for seat in range(players)])
        self.activity.game = number
        try:
            while game.match.status != "finished":
                game.play_hand()
        finally:
            game.close_players()
        return game


class SeatedGame:
    """Game `number` of a run, from 0, with its players, their faults and their thinking times."""

    def __init__(self, runner: GameRunner, number: int, seated: Sequence[Entrant]) -> None:
        self.number, self.seated = number, seated
        self.match = runner.new_match.copy()
        self.faults: list[Fault] = []
        self.thinking: dict[int, list[float]] = {}
        """By seat, the milliseconds of each move that was timed."""
        self._runner, self._activity = runner, runner.activity
        self._context = ViewContext(f"game-{number + 1}", 0, [bot.occupant for bot in seated])
        self._strategies = [bot.strategy for bot in seated]
        self._players: dict[int, Player] = {}
        # A hash, since a fault's record has its seat's seed, which must not give the deals away.
        self._first_seed = int.from_bytes(digest(f"{self.match.seed}:bots:{number}")[:6])
        self._hand_overs = 0
        self._last_in_process: Entrant | None = None

    @property
    def winner(self) -> int | None:
        """The seat credited with the game: none, if the seat that won had forfeited."""
        won = self.match.winner
        return None if any(fault.seat == won for fault in self.faults) else won

    def record(self) -> dict[str, Any]:
        """Its record, for `sevens replay`, with its `faults` if it had any."""
        record = record_of(self.match, SPECTATOR, self._context.occupants, self._context.id)
        faults = {"faults": [fault._asdict() for fault in self.faults]} if self.faults else {}
        return {**record, "winner": self.winner, **faults}

    def play_hand(self) -> None:
        """Deal the next hand, and play it."""
        match, strategies, key = self.match, self._strategies, self._runner.key
        held, hand_number = [0] * match.players, match.hand_number + 1
        rng.deal_cards(key, self.number, hand_number, held, [0] * 52)
        match.deal_unchecked(held)
        hand = match.hand_in_play()
        state = rng.stream(key, rng.ROLLS, self.number, hand_number)
        views = {
            seat: TurnViews(view_of(match, seat, self._context))
            for seat, strategy in enumerate(strategies)
            if not strategy
        }
        while True:
            seat, move = hand.turn, hand.legal
            has_choice = move.bit_count() + hand.may_pass > 1
            if has_choice:
                state = rng.step(state)
            if not (strategy := strategies[seat]):
                try:
                    move = self._ask(seat, views[seat], hand)
                except BotFault as fault:
                    self._forfeit(seat, fault)
                    strategy = strategies[seat] = STRATEGIES["random"]
            if strategy and has_choice:
                move = move_by(strategy, hand, rng.roll(state))
            if move == held[seat]:
                return match.apply(move)  # The last card, which the match scores.
            hand.move(move)

    def close_players(self) -> None:
        was_interrupted = bool(self._activity.since)  # Then that bot stays the one to be named.
        for seat, player in self._players.items():
            if player.needs_closing:
                if not was_interrupted:
                    self._activity.begin(self.seated[seat].number)
                player.close()
        if not was_interrupted:
            self._activity.end()

    def _ask(self, seat: int, views: TurnViews, hand: Hand) -> Move:
        """The legal move of a user's bot. Raises `BotFault`."""
        entrant, activity = self.seated[seat], self._activity
        activity.bot, activity.since = entrant.number, monotonic()
        if entrant is not self._last_in_process and entrant.in_process:
            self._hand_over(entrant, seat)
        if not (player := self._players.get(seat)):
            player = self._players[seat] = new_player(entrant.bot, self._first_seed + seat)
        move = player.take_turn(views, hand)
        activity.since = 0
        if player.seconds is not None:
            self.thinking.setdefault(seat, []).append(1000 * player.seconds)
        return move

    def _hand_over(self, entrant: Entrant, seat: int) -> None:
        """Give this process to a bot, with nothing left in it of the bot that ran before."""
        last, self._last_in_process = self._last_in_process, entrant
        (entrant.scope or self._runner.outer_scope).keep_active()
        if not entrant.scope and not (last and last.bot is entrant.bot):
            # A caller's function may have imported `choice` from `random` before we could switch
            # it. So such bots share the caller's generators, which get a new seed each time.
            seed = self._first_seed + seat + self._hand_overs * len(self.seated)
            self._runner.outer_scope.generators.seed(seed)
            self._hand_overs += 1

    def _forfeit(self, seat: int, fault: BotFault) -> None:
        self._activity.end()
        match, hand, entrant = self.match, self.match.hand_in_play(), self.seated[seat]
        cause = fault.cause
        if fault.move:
            move = CARDS.get(fault.move, PASS)
            cause = f"{cause} {match.rules.refusal(move, hand.held[seat], hand.layout)}"
        if not self._runner.forfeits:
            # A fresh view, since the bot may have changed the one that it was given.
            view = view_of(match, seat, self._context)
            where = match.seed, self.number + 1, view
            raise BotFailed(entrant.name, cause, *where, fault.traceback) from fault.__cause__
        if fault.kind == "timed_out" and entrant.move_ms:
            self.thinking.setdefault(seat, []).append(entrant.move_ms)
        place = match.hand_number, len(hand.history) + 1
        seed = self._first_seed + seat
        self.faults.append(
            Fault(seat, entrant.name, fault.kind, *place, cause, fault.traceback, seed)
        )
