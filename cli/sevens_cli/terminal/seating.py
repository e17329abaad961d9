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

from sevens_cli.terminal.remote import RemoteTable
from sevens_cli.terminal.screen import failure, say
from sevens_cli.terminal.wishes import Wishes
from sevens_client import Sevens, SevensError
from sevens_client.generated.shapes import HouseRules, NewSeat
from sevens_engine.views import occupant_view, rules_view

_GAME = re.compile(r"((?P<url>https?://[^?#]+?)(/v1/games/|/?[?#](\w+=|/)?))?(?P<id>[\w-]+)", re.A)
"""An id, alone or at the end of an invitation or of the game's own address."""

_FOR_A_PLAYER = {
    "invalid_api_key": "The server wants a valid API key. Put it in SEVENS_API_KEY.",
    "invalid_token": "Your seat has changed hands.",
    "table_full": "No seat is open at that game.",
}
"""In place of the API's words, which are for programmers."""


@contextmanager
def sit_down(wishes: Wishes) -> Iterator[RemoteTable]:
    """The player's table. The seat is given up however the player leaves."""
    url, game_id = (wishes.url, None) if wishes.join is None else _address(wishes.url, wishes.join)
    try:
        sevens = Sevens(url, api_key=os.environ.get("SEVENS_API_KEY"))
    except ValueError as error:
        raise click.UsageError(str(error)) from None
    _exit_in_order_on_hang_up()
    try:
        with sevens:
            if game_id:
                seat = sevens.join(game_id, name=wishes.name, seat=wishes.seat)
                table = RemoteTable(sevens.url, seat)
            else:
                table = _create(sevens, wishes)
            try:
                yield table
            finally:
                table.leave()
    except SevensError as error:
        raise failure(_FOR_A_PLAYER.get(error.code, error.detail)) from None


def _exit_in_order_on_hang_up() -> None:
    """Closing the window is a way to leave, too."""
    for stop in signal.Signals:
        if stop.name in ("SIGHUP", "SIGTERM"):
            signal.signal(stop, lambda number, _: sys.exit(128 + number))


def _address(url: str | None, game: str) -> tuple[str | None, str]:
    found = _GAME.fullmatch(game.strip())
    if not found:
        raise click.UsageError("--join takes a game's id, or the link to it.")
    return url or found["url"], found["id"]


def _create(sevens: Sevens, wishes: Wishes) -> RemoteTable:
    host = sevens.create_game(
        seats=[cast(NewSeat, occupant_view(occupant)) for occupant in wishes.occupants()],
        rules=cast(HouseRules, rules_view(wishes.match().rules)),
        seed=wishes.seed,
        turn_seconds=wishes.turn_seconds,
    )
    if wishes.invite:
        command = shlex.join(["sevens", "play", "--url", sevens.url, "--join", host.id])
        say("Others can join with:", f"  {command}", "")
    else:
        say(f"This is game {host.id}.", "")
    return RemoteTable(sevens.url, host.seat(0), host)
