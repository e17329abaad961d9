"""The time of day, as a function that tests can replace."""

import time
from collections.abc import Callable
from typing import TypeAlias

from sevens_engine.events import Millis

Clock: TypeAlias = Callable[[], Millis]


def system_clock() -> Millis:
    """The time on this machine's clock."""
    return time.time_ns() // 1_000_000
