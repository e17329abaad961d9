"""Plays games through `Match`: for a bot that needs a view, a record, or any house rule."""

import json
import random
from collections.abc import Mapping
from reprlib import repr as brief

from sevens_engine.arena import rng
from sevens_engine.arena.errors import BotFailed, describe, own_traceback
from sevens_engine.arena.kernel import accumulate_deal
from sevens_engine.arena.loading import load_bot
from sevens_engine.arena.plan import Plan
from sevens_engine.arena.tally import Tally
from sevens_engine.bots import Strategy
from sevens_engine.bots.observation import Observation
from sevens_engine.cards import Move, names
from sevens_engine.errors import Illegal, Malformed
from sevens_engine.match import Match
from sevens_engine.records import record_of
from sevens_engine.text import NAME_LENGTH
from sevens_engine.views import SPECTATOR, Occupant, ViewContext, view_of


class MatchBackend:
    """Plays a plan's games, with the same deals and rolls as the kernel."""

    def __init__(self, plan: Plan, strategies: Mapping[str, Strategy]) -> None:
        self._plan = plan
        self._key = rng.key_of(plan.seed)
        self._strategies = [
            strategies.get(bot) if isinstance(bot, str) else None for bot in plan.bots
        ]
        self._functions = [load_bot(bot) if isinstance(bot, str) else bot for bot in plan.bots]
        self._occupants = [
            Occupant(name[-NAME_LENGTH:], str(bot) if strategy else None)
            for name, bot, strategy in zip(plan.names, plan.bots, self._strategies, strict=True)
        ]

    def play(self, games: range) -> Tally:
        """Play these games. Raises `BotFailed` at the first fault of a bot."""
        players = self._plan.players
        turns, wins, products = 0, [0] * players, [0] * players**2
        order, deal_wins = [0] * players, [0] * players
        callers_state = random.getstate()
        try:
            for game in games:
                deal, rotation = divmod(game, players)
                rng.seat_bots(self._key, deal, order)
                seated = [order[seat - rotation] for seat in range(players)]
                match = self._play_game(game, seated)
                turns += sum(len(hand.history) for hand in match.finished_hands)
                assert match.winner is not None
                deal_wins[seated[match.winner]] += 1
                if rotation == players - 1 or game == games[-1]:
                    accumulate_deal(deal_wins, wins, products)
        finally:
            random.setstate(callers_state)
        return Tally(turns, wins, products)

    def _play_game(self, game: int, seated: list[int]) -> Match:
        plan, players = self._plan, self._plan.players
        # So that a bot that draws from `random` plays this game alike in any process.
        random.seed(f"{plan.seed}:{game}")
        occupants = [self._occupants[bot] for bot in seated]
        context = ViewContext(id=f"game-{game + 1}", occupants=occupants)
        match = Match.new(players, rules=plan.rules, seed=plan.seed, dealer=players - 1)
        held, scratch = [0] * players, [0] * 52
        while match.status != "finished":
            rng.deal_cards(self._key, game // players, match.hand_number + 1, held, scratch)
            match.deal([names(cards) for cards in held])
            state = rng.stream(self._key, rng.ROLLS, game, match.hand_number)
            while (seat := match.turn) is not None:
                state = rng.step(state)
                if strategy := self._strategies[seated[seat]]:
                    match.apply(_choice(strategy, match, rng.roll(state)))
                else:
                    self._ask(seated[seat], seat, match, context, game)
        if plan.save_to and game in plan.saved_games:
            record = record_of(match, SPECTATOR, occupants)
            path = plan.save_to / f"game-{game + 1}.json"
            path.write_text(json.dumps(record) + "\n", encoding="utf-8")
        return match

    def _ask(self, bot: int, seat: int, match: Match, context: ViewContext, game: int) -> None:
        def failure(cause: str, traceback: str = "") -> BotFailed:
            # A fresh view, since the bot may have changed the one that it was given.
            view = view_of(match, seat, context)
            return BotFailed(
                self._plan.names[bot], cause, self._plan.seed, game + 1, view, traceback
            )

        try:
            move = self._functions[bot](view_of(match, seat, context))
        except (Exception, SystemExit) as error:
            raise failure(f"It raised {describe(error)}.", own_traceback(error)) from error
        try:
            match.move(move)
        except Malformed:
            raise failure(
                f'It returned {brief(move)}, not a card such as "7D" or "pass".'
            ) from None
        except Illegal as error:
            raise failure(f"It made the illegal move {move.strip()}. {error}") from None


def _choice(strategy: Strategy, match: Match, roll: int) -> Move:
    legal, may_pass = match.hand_in_play().options()
    # A third of all turns leave no choice, and those need no observation.
    has_choice = legal.bit_count() + may_pass > 1
    return strategy(Observation.of_match(match), roll) if has_choice else legal
