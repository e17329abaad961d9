"""How many of a primary's replicas a write waits for, when no setting says."""

import math
import re
import time

RECOUNT_SECONDS = 0.1


class LinkedReplicas:
    """Counts the replicas that are linked, less any that has been late and has yet to catch up."""

    def __init__(self) -> None:
        self.count = 0
        self._recount_at = 0.0
        self._catch_up_to: float | None = None
        """While a replica is late: the primary's replication offset at the previous count."""

    @property
    def is_stale(self) -> bool:
        return time.monotonic() >= self._recount_at

    def recount(self, info: bytes) -> None:
        """Count them in the reply to `INFO replication`."""
        self._recount_at = time.monotonic() + RECOUNT_SECONDS
        offsets = [int(each) for each in re.findall(rb"state=online,offset=(\d+)", info)]
        if self._catch_up_to is None:
            self.count = len(offsets)
            return
        caught_up = sum(offset >= self._catch_up_to for offset in offsets)
        self.count = max(min(self.count, len(offsets)), caught_up)
        own = re.search(rb"\nmaster_repl_offset:(\d+)", info)
        self._catch_up_to = int(own[1]) if own and self.count < len(offsets) else None

    def leave_behind(self, confirmed: int) -> None:
        """Wait for only so many, since no more confirmed a write in time."""
        self.count, self._catch_up_to = confirmed, math.inf
