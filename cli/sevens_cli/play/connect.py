"""Getting a seat on a server: at a new game, or at someone else's."""

import os
import re
import shlex
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import cast

import click

from sevens_cli.play.console import failure, say
from sevens_cli.play.options import PlayOptions
from sevens_cli.play.own_bots import OwnBots
from sevens_cli.play.remote import RemoteSession
from sevens_client import Game, Sevens, SevensError
from sevens_client.generated.shapes import HouseRules, NewSeat
from sevens_engine.views import occupant_view

_GAME = re.compile(r"((?P<url>https?://[^?#]+?)(/v1/games/|/?[?#](\w+=|/)?))?(?P<id>[\w-]+)", re.A)
"""An id, alone or at the end of an invitation or of the game's own address."""

_FRIENDLY_MESSAGES = {
    "invalid_api_key": "The server wants a valid API key. Put it in SEVENS_API_KEY.",
    "invalid_token": "Your seat has changed hands.",
    "token_required": "That game is private. Only its host can seat a player.",
    "table_full": "No seat is open at that game.",
}
"""By error code, to replace the API's messages, which are written for programmers."""


@contextmanager
def connect(options: PlayOptions, own_bots: OwnBots) -> Iterator[RemoteSession]:
    """Join or create a game. The seat is given up however the player leaves."""
    url, game_id = (
        (options.url, None) if options.join is None else address(options.url, options.join)
    )
    with client(url) as sevens:
        if game_id:
            seat = sevens.join(game_id, name=options.name, seat=options.seat)
            session = RemoteSession(sevens.url, seat)
        else:
            host = _create(sevens, options)
            session = RemoteSession(sevens.url, host.seat(0), host, own_bots)
        try:
            yield session
        finally:
            session.leave()


@contextmanager
def client(url: str | None) -> Iterator[Sevens]:
    """A client of the server, whose errors end the command with a message for people."""
    try:
        sevens = Sevens(url, api_key=os.environ.get("SEVENS_API_KEY"))
    except ValueError as error:
        raise click.UsageError(str(error)) from None
    _exit_cleanly_on_signals()
    try:
        with sevens:
            yield sevens
    except SevensError as error:
        raise failure(_FRIENDLY_MESSAGES.get(error.code, error.detail)) from None


def _exit_cleanly_on_signals() -> None:
    """Turn SIGHUP and SIGTERM into an exit, so that closing the window gives up the seat."""
    for stop in signal.Signals:
        if stop.name in ("SIGHUP", "SIGTERM"):
            signal.signal(stop, lambda number, _: sys.exit(128 + number))


def address(url: str | None, game: str) -> tuple[str | None, str]:
    """The server and the game's id, from --url and --join."""
    found = _GAME.fullmatch(game.strip())
    if not found:
        raise click.UsageError("--join takes a game's id, or the link to it.")
    return url or found["url"], found["id"]


def _create(sevens: Sevens, options: PlayOptions) -> Game:
    host = sevens.create_game(
        seats=[cast(NewSeat, occupant_view(occupant)) for occupant in options.occupants()],
        rules=cast(HouseRules, options.match().rules.changed()),
        seed=options.seed,
        turn_seconds=options.turn_seconds,
    )
    if options.invite:
        command = shlex.join(["sevens", "play", "--url", sevens.url, "--join", host.id])
        say("Others can join with:", f"  {command}", "")
    else:
        say(f"This is game {host.id}.", "")
    return host
