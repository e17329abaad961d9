"""How many cores this process can keep busy."""

import math
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath


def usable_cores(root: Path = Path("/")) -> int:
    """The cores that it may run on, or if fewer, its container's CPU quota, rounded up.

    `root` is the folder that holds `proc` and `sys`.
    """
    affinity = getattr(os, "sched_getaffinity", None)
    return min([len(affinity(0)) if affinity else os.cpu_count() or 1, *_quotas(root)])


def _quotas(root: Path) -> Iterator[int]:
    """The quota of this process's control group, and of each one above it."""
    try:
        groups = (root / "proc/self/cgroup").read_text(errors="replace").splitlines()
    except OSError:
        return
    for _, controllers, group in (line.split(":", 2) for line in groups):
        if not controllers:  # cgroup v2
            mount, files = "", ["cpu.max"]
        elif "cpu" in controllers.split(","):
            mount, files = "cpu", ["cpu.cfs_quota_us", "cpu.cfs_period_us"]
        else:
            continue
        own = PurePosixPath(group.lstrip("/"))
        for each in (own, *own.parents):
            folder = root / "sys/fs/cgroup" / mount / each
            with suppress(OSError, ValueError):  # With no quota, it is `max` or -1.
                text = " ".join((folder / name).read_text() for name in files)
                quota, period = map(int, text.split())
                if quota > 0:
                    yield math.ceil(quota / period)
