"""The global random generators that a bot may draw from: Python's, NumPy's and PyTorch's."""

import random
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any, Self

_SEEDERS: dict[str, Callable[[Any, int], object]] = {
    "numpy": lambda numpy, seed: numpy.random.seed(seed % 2**32),
    "torch": lambda torch, seed: torch.default_generator.manual_seed(seed),
}
_FUNCTIONS = [name for name in random.__all__ if hasattr(getattr(random, name), "__self__")]
"""Those of `random`, which are the methods of one `Random`."""


class Generators:
    """One bot's generators, or with `random` itself for `source`, the process's own.

    The functions of `random` are switched, since saving and restoring their state for each move
    would take longer than the rest of the move.
    """

    def __init__(self, source: Any = None) -> None:
        source = source or random.Random()
        self._functions = {name: getattr(source, name) for name in _FUNCTIONS}
        self._numpy = self._torch = None
        self._seed = 0
        self._unseeded: set[str] = set()

    def seed(self, seed: int) -> None:
        """Seed them, each library's now or when it is imported. They must be the active ones."""
        random.seed(seed)
        self._seed, self._unseeded = seed, set(_SEEDERS)
        self.seed_new_libraries()

    def seed_new_libraries(self) -> None:
        """Seed the generators of the libraries that have been imported since `seed`."""
        for name in sys.modules.keys() & self._unseeded:
            self._unseeded.remove(name)
            _SEEDERS[name](sys.modules[name], self._seed)

    def replace(self, last: Self) -> None:
        """Make these the active generators."""
        vars(random).update(self._functions)
        if numpy := sys.modules.get("numpy"):
            last._numpy = numpy.random.get_bit_generator()
            numpy.random.set_bit_generator(self._numpy or numpy.random.MT19937())
        if torch := sys.modules.get("torch"):
            last._torch = torch.get_rng_state()
            torch.set_rng_state(last._torch if self._torch is None else self._torch)
        if (numpy and self._numpy is None) or (torch and self._torch is None):
            self.seed_new_libraries()


@contextmanager
def generators_restored() -> Iterator[None]:
    """Leave the active generators as they were, so that a run does not disturb its caller's."""
    with ExitStack() as restore:
        restore.callback(random.setstate, random.getstate())
        if numpy := sys.modules.get("numpy"):
            restore.callback(numpy.random.set_state, numpy.random.get_state())
        if torch := sys.modules.get("torch"):
            restore.callback(torch.set_rng_state, torch.get_rng_state())
        yield
