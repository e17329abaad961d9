"""The built-in bots. A bot is one function from a seat's view to a card or `"pass"`."""

import random as chance
from collections.abc import Callable
from reprlib import repr as brief
from typing import TypeAlias

from sevens_engine.bots.expert_strategy import Expert, uses_solver
from sevens_engine.bots.observation import Observation
from sevens_engine.bots.simple import best_by_heuristic, pick
from sevens_engine.cards import Move, name
from sevens_engine.checks import not_a_view
from sevens_engine.errors import Malformed
from sevens_engine.hand import Hand
from sevens_engine.match import BaseMatch
from sevens_engine.shapes import GameView
from sevens_engine.shuffle import digest

Bot: TypeAlias = Callable[[GameView], str]
Strategy: TypeAlias = Callable[[Observation, int], Move]
"""A built-in bot's logic: from an observation and a random number below 2**32, to a move."""

STRATEGIES: dict[str, Strategy] = {
    "random": lambda seen, roll: pick(seen.legal, seen.may_pass, roll),
    "heuristic": lambda seen, roll: best_by_heuristic(seen.legal, seen.held, roll),
    "expert": Expert(),
}
_RANDOM, _HEURISTIC = STRATEGIES["random"], STRATEGIES["heuristic"]


def random(view: GameView) -> str:
    """Any legal move, with equal chances."""
    return _move_for("random", view)


def heuristic(view: GameView) -> str:
    """The card that does most to free one's own cards, and least to free the others'."""
    return _move_for("heuristic", view)


def expert(view: GameView) -> str:
    """Perfect against one opponent. Against more, it reads their hands from their moves."""
    return _move_for("expert", view)


BUILT_IN: dict[str, Bot] = {"random": random, "heuristic": heuristic, "expert": expert}


def built_in_name(bot: object) -> str:
    """A built-in bot's name, given that or its function. Raises `Malformed` for anything else."""
    for known, function in BUILT_IN.items():
        if bot is function or (isinstance(bot, str) and bot == known):
            return known
    raise Malformed(f"bot must be one of the built-in {', '.join(BUILT_IN)}, not {brief(bot)}.")


def choose(bot: str, match: BaseMatch) -> Move:
    """A built-in bot's move for the seat on turn. The same seed and position give the same move."""
    hand = match.hand_in_play()
    drawn = digest(f"{match.seed}:bot:{match.hand_number}:{len(hand.history)}")
    strategy = STRATEGIES.get(bot) or STRATEGIES[built_in_name(bot)]
    return move_by(strategy, hand, int.from_bytes(drawn[:4]))


def may_search(bot: str | None, match: BaseMatch) -> bool:
    """Whether this bot's move for the seat on turn may be a search, which can take seconds."""
    is_possible = bot == "expert" and match.players == 2 and match.turn is not None
    return is_possible and uses_solver(Observation.of_match(match))


def move_by(strategy: Strategy, hand: Hand, roll: int) -> Move:
    """A strategy's move for the seat on turn."""
    # An observation would cost more than either of these choices.
    if strategy is _HEURISTIC:
        return best_by_heuristic(hand.legal, hand.held[hand.turn], roll)
    if strategy is _RANDOM:
        return pick(hand.legal, hand.may_pass, roll)
    return strategy(Observation.of_hand(hand), roll)


def _move_for(bot: str, view: GameView) -> str:
    try:  # Quicker than `reading_a_view`, for a call that is made on every turn.
        turn, options = view["turn"], view["legal_moves"]
        legal = options["cards"] + ["pass"] * options["can_pass"]
        # Half of all turns leave no choice, and reading the view costs more than choosing.
        is_forced = turn is not None and len(legal) == 1
        observation = None if is_forced else Observation.of_view(view)
    except (LookupError, TypeError) as error:
        raise not_a_view(view, error) from error
    roll = chance.getrandbits(32)
    return name(STRATEGIES[bot](observation, roll)) if observation else legal[0]
