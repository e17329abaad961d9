"""Measure the calls for search, and the environment beside PettingZoo's own. Needs `dev`."""

import copy
from collections.abc import Callable
from random import Random
from statistics import median
from time import process_time

import click
import pettingzoo

from benchmarks.arena import processor
from sevens_engine import Match, bots, sample_hands, view_of
from sevens_engine.env import env

Work = Callable[[], int]
"""Does a little work, and returns how many operations that was."""


@click.command(help=__doc__)
@click.option("--rounds", default=7, show_default=True)
@click.option("--seconds", default=0.3, show_default=True, help="Of CPU, for a side of a round.")
def main(rounds: int, seconds: float) -> None:
    def pace(work: Work) -> float:
        done, start = 0, process_time()
        while (spent := process_time() - start) < seconds:
            done += work()
        return done / spent

    def compare(name: str, ours: Work, peer: str, theirs: Work) -> None:
        pairs = [(pace(ours), pace(theirs)) for _ in range(rounds)]
        own, other = map(median, zip(*pairs, strict=True))
        ratio = median(own / other for own, other in pairs)
        click.echo(f"{name:22}{own:>10,.0f}/s   {peer:24}{other:>8,.0f}/s {ratio:6.2f}x")

    click.echo(f"{processor()}. A CPU-second, as medians of {rounds} alternating rounds.\n")
    rng, matches = Random(1), [after(20, seed) for seed in range(50)]
    views = [view_of(match, match.turn) for match in matches]
    guesses = [(view, sample_hands(view, rng)) for view in views]

    compare("copy", each(Match.copy, matches), "deepcopy", each(copy.deepcopy, matches))
    viewing = each(lambda match: view_of(match, 0), matches)
    compare("sample_hands", each(lambda view: sample_hands(view, rng), views), "view_of", viewing)
    compare("from_view", each(lambda guess: Match.from_view(*guess), guesses), "view_of", viewing)
    for bot in ("random", "heuristic"):
        ours = each(lambda match, bot=bot: match.copy().playout(bot, rng), matches)
        theirs = each(lambda match, bot=bot: play_by_views(match.copy(), bot), matches)
        compare(f"playout, {bot}", ours, "the bot, by views", theirs)
    for name in ("connect_four_v3", "tictactoe_v3"):
        peer = pettingzoo.make("aec", f"classic/{name.replace('_v', '-v')}")
        compare("env steps", episode(env(), rng), name, episode(peer, rng))
        ours, theirs = episode(env().unwrapped, rng), episode(peer.unwrapped, rng)
        compare("env steps, unwrapped", ours, "the same, unwrapped", theirs)


def after(moves: int, seed: int) -> Match:
    match = Match.new(4, seed=seed)
    match.deal()
    for _ in range(moves):
        match.apply(bots.choose("random", match))
    return match


def each(call: Callable, inputs: list) -> Work:
    return lambda: len([call(one) for one in inputs])


def play_by_views(match: Match, bot: str) -> None:
    while match.turn is not None:
        match.move(bots.BUILT_IN[bot](view_of(match, match.turn)))


def episode(game: pettingzoo.AECEnv, rng: Random) -> Work:
    """Random legal play, with an observation at each step. Only moves count as steps."""

    def play() -> int:
        game.reset()
        steps = 0
        for _ in game.agent_iter():
            seen, _, over, cut_short, _ = game.last()
            if over or cut_short:
                game.step(None)
            else:
                game.step(rng.choice(seen["action_mask"].nonzero()[0].tolist()))
                steps += 1
        return steps

    return play


if __name__ == "__main__":
    main()
