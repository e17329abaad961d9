"""The process of an isolated Python bot. `IsolatedBot` is the other end.

A request is a length and then `(verb, value)` in marshal's format, the quickest for a view.
Its reply is a line of JSON, `[fault, answer]`.
"""

import json
import marshal
import os
from contextlib import ExitStack
from time import perf_counter

from sevens_engine.arena.errors import BadBot, BotFault
from sevens_engine.arena.hosting.loading import load_bot
from sevens_engine.arena.hosting.players import new_player
from sevens_engine.arena.hosting.seeding import seed_generators

MAX_TEXT = 2_000
"""The most characters of a cause or a traceback, so that a reply fits in a line."""


def main(spec: str) -> None:
    """Answer requests until the input ends."""
    # The pipes move out of the bot's way: it reads nothing, and prints to standard error.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    bot, for_life = None, ExitStack()
    while length := requests.read(4):
        verb, value = marshal.loads(requests.read(int.from_bytes(length)))
        fault = None
        answer: object = None
        try:
            if verb == "begin":
                if bot is None:
                    bot = load_bot(spec)
                    if scope := getattr(bot, "scope", None):
                        for_life.enter_context(scope.pin())
                if value is not None:
                    seed_generators(value)
                player = new_player(bot)
                answer = player.needs_closing
            elif verb == "move":
                started = perf_counter()
                answer = player(value), perf_counter() - started
            else:
                player.close()
        except BadBot as error:
            fault = ["crashed", str(error)[:MAX_TEXT], "", None]
        except BotFault as error:
            fault = [error.kind, error.cause[:MAX_TEXT], error.traceback[-MAX_TEXT:], error.move]
        replies.write(f"{json.dumps([fault, answer])}\n".encode())
        replies.flush()
