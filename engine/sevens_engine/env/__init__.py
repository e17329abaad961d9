"""Sevens as a PettingZoo AEC environment. It needs the `rl` extra.

An episode is a match. `docs/engine.md` describes the observation.
"""

from collections.abc import Mapping
from random import Random
from typing import Any

try:
    from gymnasium import spaces
    from numpy.typing import NDArray
    from pettingzoo import AECEnv
    from pettingzoo.utils.wrappers import OrderEnforcingWrapper
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        f'The environment needs {error.name}. Install Sevens with its "rl" extra.', name=error.name
    ) from error

from sevens_engine.cards import CARDS, PASS
from sevens_engine.checks import whole_number
from sevens_engine.env.encoding import ACTIONS, Encoder, Observation
from sevens_engine.errors import Illegal, Malformed
from sevens_engine.rules import HouseRules
from sevens_engine.search.match import Match
from sevens_engine.search.sampling import sample_hands
from sevens_engine.shapes import GameView
from sevens_engine.shuffle import digest
from sevens_engine.views import SPECTATOR, view_of

__all__ = ["ACTIONS", "Observation", "SevensEnv", "env", "observation_of", "raw_env"]

_RENDER_MODES = ["ansi", "human"]
_MOVES = (*CARDS.values(), PASS)


class SevensEnv(AECEnv[str, Observation, Any]):
    """The environment with no wrapper. Agent `player_N` has seat N."""

    metadata = {  # noqa: RUF012
        "name": "sevens_v0",
        "render_modes": _RENDER_MODES,
        "is_parallelizable": False,
    }

    def __init__(
        self,
        players: int = 4,
        rules: HouseRules | Mapping[str, Any] | None = None,
        render_mode: str | None = None,
    ) -> None:
        if render_mode not in (None, *_RENDER_MODES):
            raise Malformed(f"render_mode must be ansi, human or None, not {render_mode!r:.24}.")
        self.render_mode = render_mode
        # Training frameworks pass an environment's settings as plain data.
        house = HouseRules.from_mapping(rules) if isinstance(rules, Mapping) else rules
        self.match = Match.new(players, rules=house)
        """The whole position, hidden cards included."""
        self.possible_agents = [f"player_{seat}" for seat in range(self.match.players)]
        self._seats = {agent: seat for seat, agent in enumerate(self.possible_agents)}
        self._encoder = Encoder(self.match.players)
        self.action_spaces = {agent: spaces.Discrete(len(ACTIONS)) for agent in self._seats}
        self.state_space = self._encoder.state_space()
        self.observation_spaces = {agent: self._encoder.space() for agent in self._seats}

    def observation_space(self, agent: str) -> spaces.Space[Observation]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Start a match, dealt as `Match.new` deals this seed. With none, one follows the last."""
        last = self.match
        following = digest(f"{last.seed}:next").hex()
        self.match = Match.new(
            last.players, rules=last.rules, seed=following if seed is None else seed
        )
        self.agents = self.possible_agents.copy()
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos = {agent: {} for agent in self.agents}
        self._next_turn()

    def step(self, action: int | None) -> None:
        """Move for the selected agent. An action outside its mask raises `Illegal`."""
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        self.match.apply(_MOVES[whole_number("action", action, 0, len(ACTIONS) - 1)])
        self._next_turn()

    def observe(self, agent: str) -> Observation:
        return self._encoder.encode(self.match, self._seat(agent))

    def state(self) -> NDArray[Any]:
        """The whole position, hidden cards included, for a critic in training."""
        return self._encoder.encode_state(self.match)

    def view(self, agent: str) -> GameView:
        """The agent's view, which a built-in bot or any other can move from."""
        return view_of(self.match, self._seat(agent))

    def render(self) -> str | None:
        """What a spectator sees: returned in the mode `ansi`, and printed in `human`."""
        view = view_of(self.match, SPECTATOR)
        down = set(view["moves"])
        places = [f"{card if card in down else '.':>4}" for card in CARDS]
        lines = ["".join(places[first : first + 13]) for first in range(0, 52, 13)]
        for agent, seat in zip(self.possible_agents, view["seats"], strict=True):
            on_turn = ", to move" * (seat["seat"] == view["turn"])
            lines.append(f"{agent}: {seat['card_count']} in hand{on_turn}")
        if self.render_mode == "human":
            print(*lines, "", sep="\n")
        return "\n".join(lines) if self.render_mode == "ansi" else None

    def close(self) -> None:
        """There is nothing to release."""

    def _seat(self, agent: str) -> int:
        if agent not in self._seats:
            raise Malformed(f"agent must be one of {', '.join(self._seats)}, not {agent!r:.24}.")
        return self._seats[agent]

    def _next_turn(self) -> None:
        match = self.match
        if (winner := match.winner) is None:
            if match.status != "playing":
                match.deal()
            self.agent_selection = self.possible_agents[match.hand_in_play().turn]
        else:
            self.rewards = dict.fromkeys(self.agents, -1 / (match.players - 1))
            self.rewards[self.possible_agents[winner]] = 1.0
            self.terminations = dict.fromkeys(self.agents, True)
            self._accumulate_rewards()
        if self.render_mode == "human":
            self.render()


raw_env = SevensEnv  # PettingZoo's name for an environment with no wrapper.


def env(
    players: int = 4,
    rules: HouseRules | Mapping[str, Any] | None = None,
    render_mode: str | None = None,
) -> AECEnv[str, Observation, Any]:
    """The environment, in PettingZoo's wrapper that refuses calls made out of order."""
    return OrderEnforcingWrapper(SevensEnv(players, rules, render_mode))


def observation_of(view: GameView) -> Observation:
    """A seat's view as the environment's observation, so that a trained agent can be a bot."""
    # Any hands that fit will do, since the observation holds nothing hidden.
    match = Match.from_view(view, sample_hands(view, Random(0)))
    if view["you"] is None:
        raise Malformed("An observation needs a seat's view, not the host's or a spectator's.")
    if not match.hand:
        raise Illegal("no_hand_in_play", "No hand has been dealt. Deal first.")
    return Encoder(match.players).encode(match, view["you"])
