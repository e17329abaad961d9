"""Sets the interpreter up for a process that is all ours, such as a worker or an import."""

import asyncio
import gc
import sys

OBJECTS_PER_COLLECTION = 10_000
"""At Python's usual 700, collecting takes a quarter of a batch's CPU. More makes long pauses."""
GIL_SWITCH_SECONDS = 0.0005
"""How long a bot's search, on its thread, may keep the event loop waiting for the GIL."""


def tune_interpreter() -> None:
    """Call it once the long-lived objects have been made."""
    gc.freeze()
    gc.set_threshold(OBJECTS_PER_COLLECTION, 1, 100)
    sys.setswitchinterval(GIL_SWITCH_SECONDS)


def new_event_loop() -> asyncio.AbstractEventLoop:
    """The fastest that this platform has."""
    if sys.platform == "win32":
        return asyncio.SelectorEventLoop()
    import uvloop

    return uvloop.new_event_loop()
