"""Deals and plays whole games between entrants, for the arena and for tournaments."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, nullcontext

from sevens_engine.arena import rng
from sevens_engine.arena.errors import BotFault
from sevens_engine.arena.hosting.seeding import seed_generators
from sevens_engine.arena.jobs import Activity
from sevens_engine.arena.seated_game import Entrant, SeatedGame
from sevens_engine.arena.turn_views import TurnViews
from sevens_engine.bots import move_by
from sevens_engine.cards import CardSet
from sevens_engine.rules import HouseRules
from sevens_engine.search.match import Match


class GameRunner:
    """Plays a run's games, with the same deals and rolls as the kernel."""

    def __init__(self, rules: HouseRules, seed: str, forfeits: bool, activity: Activity) -> None:
        self._rules, self._seed, self._forfeits, self._activity = rules, seed, forfeits, activity
        self._key = rng.key_of(seed)

    def play_deal(
        self, deal: int, order: Sequence[Entrant], games: Iterable[int]
    ) -> Iterator[SeatedGame]:
        """Play these games on one deal. In game `n`, the bots in `order` move `n` seats on."""
        players = len(order)
        hands: dict[int, list[CardSet]] = {}
        scopes = {getattr(bot.bot, "scope", None) for bot in order if not bot.strategy}
        only_scope = scopes.pop() if len(scopes) == 1 else None
        for number in games:
            match = Match.new(players, rules=self._rules, seed=self._seed, dealer=players - 1)
            seated = [order[seat - number % players] for seat in range(players)]
            game = SeatedGame(number, match, seated, self._forfeits, self._activity)
            self._activity.game = number
            # So that a bot that draws from `random` plays this game alike in any process.
            seed_generators(game.seed)
            with only_scope.pin() if only_scope else nullcontext(), closing(game):
                while match.status != "finished":
                    if (hand := match.hand_number + 1) not in hands:
                        hands[hand] = [0] * players
                        rng.deal_cards(self._key, deal, hand, hands[hand], [0] * 52)
                    match.deal_unchecked(hands[hand].copy())
                    _play_hand(game, rng.stream(self._key, rng.ROLLS, number, hand))
            yield game


def _play_hand(game: SeatedGame, state: int) -> None:
    """Play the hand that is dealt, with rolls from this state of the generator."""
    match, strategies = game.match, game.strategies
    hand = match.hand_in_play()
    views = {
        seat: TurnViews(match, seat, game.context)
        for seat, strategy in enumerate(strategies)
        if not strategy
    }
    while match.status == "playing":
        state = rng.step(state)
        seat, move = hand.turn, hand.legal
        if not (strategy := strategies[seat]):
            try:
                move = game.ask(seat, views[seat].next())
            except BotFault as fault:
                strategy = game.forfeit(fault)
        if strategy and move.bit_count() + hand.may_pass > 1:
            move = move_by(strategy, match, rng.roll(state))
        match.apply(move)
