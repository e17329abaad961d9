"""Seeds the global random generators that a bot may draw from: Python's and NumPy's."""

import random
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from sevens_engine.shuffle import digest

_pending_seed: str | None = None
"""The seed of the game in play, for as long as NumPy is not loaded to take it."""


def seed_generators(seed: str) -> None:
    """Seed `random`, and NumPy's global generator now or when a bot imports NumPy."""
    global _pending_seed
    random.seed(seed)
    _pending_seed = seed
    seed_numpy_if_new()


def seed_numpy_if_new() -> None:
    """Seed NumPy's global generator, if NumPy has been loaded since the last seeding."""
    global _pending_seed
    if _pending_seed is not None and (generator := _numpy_random()):
        generator.seed(int.from_bytes(digest(_pending_seed)[:4]))
        _pending_seed = None


@contextmanager
def generators_restored() -> Iterator[None]:
    """Leave the generators as they were, so that a run does not disturb its caller's."""
    global _pending_seed
    ours, numpy = random.getstate(), _numpy_random()
    numpys = numpy and numpy.get_state()
    try:
        yield
    finally:
        _pending_seed = None
        random.setstate(ours)
        if numpy:
            numpy.set_state(numpys)


def _numpy_random() -> Any:
    return getattr(sys.modules.get("numpy"), "random", None)
