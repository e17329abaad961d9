"""A contest between any number of bots, with a clock, forfeits and ratings.

results = run(["class.zip", "heuristic"], "results", deals=200, seed=1)
print(results.standings[0].bot)
"""

from sevens_engine.tournament.runner import run
from sevens_engine.tournament.standings import NotLoaded, Results, Standing

__all__ = ["NotLoaded", "Results", "Standing", "run"]
