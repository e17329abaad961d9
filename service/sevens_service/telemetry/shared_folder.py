"""The temporary folder in which workers keep their metrics, so that any one can report the sum."""

import os
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from prometheus_client import values

from sevens_service.telemetry.metrics import Metrics


class SharedFolder:
    """One worker's files in the folder. Make it before the worker's `Metrics`."""

    def __init__(self, path: str) -> None:
        self.path = Path(path)
        self._generation = 0
        self._files: dict[Path, BinaryIO] = {}
        """Held open, so that the counts can still be read after a file is deleted."""
        self._create()
        self._forget_dead_workers()
        os.environ["PROMETHEUS_MULTIPROC_DIR"] = path
        # prometheus-client starts new files whenever this name changes.
        values.ValueClass = values.MultiProcessValue(self._name)  # type: ignore[no-untyped-call]

    def restore(self, metrics: Metrics) -> None:
        """Put this worker's files back, if a cleaner of temporary files has deleted any."""
        if self._files and all(path.exists() for path in self._files):
            return
        with suppress(OSError):
            if self._files:
                self._create()
                self._start_new_files(metrics)
            for path in self.path.glob(f"*_{self._name()}.db"):
                self._files[path] = path.open("rb")

    def _start_new_files(self, metrics: Metrics) -> None:
        """The old files keep the counts so far, and stay held in case they are deleted again."""
        for path, file in list(self._files.items()):
            if path.name.startswith("gauge"):
                path.unlink(missing_ok=True)
                self._files.pop(path).close()
            elif not path.exists():
                counts = os.pread(file.fileno(), os.fstat(file.fileno()).st_size, 0)
                path.with_suffix(".new").write_bytes(counts)
                path.with_suffix(".new").replace(path)
        self._generation += 1
        metrics.set_waiters(metrics.waiter_count)

    def _name(self) -> str:
        return f"{os.getpid()}-{self._generation}"

    def _create(self) -> None:
        self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        if hasattr(os, "getuid") and self.path.lstat().st_uid != os.getuid():
            raise PermissionError(f"Another user has taken {self.path}.")

    def _forget_dead_workers(self) -> None:
        """A worker that was killed no longer holds the waiters that it last counted."""
        for gauge in self.path.glob("gauge_livesum_*.db"):
            try:
                os.kill(int(gauge.stem.rpartition("_")[2].partition("-")[0]), 0)
            except ProcessLookupError:
                gauge.unlink(missing_ok=True)
