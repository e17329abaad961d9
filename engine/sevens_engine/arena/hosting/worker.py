"""The process of an isolated Python bot. `IsolatedBot` is the other end.

A request is a length and then `(verb, value)` in marshal's format, the quickest for a view. Its
reply, unless the verb is `seed`, is a line: a move and its seconds, or else `[fault, answer]`
in JSON. A `move` has a view, or a pair: a hand's first view if it is new, and a `Turn`.
"""

import json
import marshal
import os
import sys
import sysconfig
from pathlib import Path
from time import perf_counter
from typing import Any

from sevens_engine.arena.errors import BadBot, BotFault
from sevens_engine.arena.hosting.child import MAX_TRACEBACK
from sevens_engine.arena.hosting.loading import load_bot
from sevens_engine.arena.hosting.players import ScopedBot, close_bot, new_player, scope_of
from sevens_engine.arena.hosting.turn_views import Turn, TurnViews

MAX_MODULES = 100
"""The most files in a reply, which must fit in a line."""


def main() -> None:
    """Answer requests until the input ends."""
    # The pipes move out of the bot's way: it reads nothing, and prints to standard error.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.dup(1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    bot, ours = None, set(sys.modules)
    player: Any = None
    views: Any = None
    while length := requests.read(4):
        verb, value = marshal.loads(requests.read(int.from_bytes(length)))
        fault = None
        answer: object = None
        try:
            if verb == "move":
                if type(value) is tuple:
                    views = TurnViews(value[0]) if value[0] else views
                    value = views.next(Turn(*value[1]))
                started = perf_counter()
                move = player(value)
                os.write(replies, b"%b %f\n" % (move.encode(), perf_counter() - started))
                continue
            if verb == "load":
                spec, folder = value
                os.chdir(folder)
                bot = load_bot(spec)
                if scope := scope_of(bot):
                    scope.keep_active()
                answer = (
                    isinstance(bot, ScopedBot) and bot.is_class,
                    _files_of(sys.modules.keys() - ours),
                )
            elif verb in ("begin", "seed"):
                assert bot
                player = new_player(bot, value)
                if verb == "seed":
                    continue
                answer = player.needs_closing
            else:
                player.close()
        except BadBot as error:
            fault = ["crashed", str(error)[:MAX_TRACEBACK], "", None]
        except BotFault as error:
            cause, traceback = error.cause[:MAX_TRACEBACK], error.traceback[-MAX_TRACEBACK:]
            fault = [error.kind, cause, traceback, error.move]
        os.write(replies, f"{json.dumps([fault, answer])}\n".encode())
    close_bot(bot)


def _files_of(modules: set[str]) -> list[str]:
    """The files of these modules, other than those of the standard library and of packages."""
    libraries = tuple(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib"))
    files = (getattr(sys.modules[name], "__dict__", {}).get("__file__") for name in modules)
    own = {file for file in files if isinstance(file, str) and not file.startswith(libraries)}
    return sorted(str(Path(file).resolve()) for file in own)[:MAX_MODULES]
