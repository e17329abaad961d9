"""`sevens play`"""

import json
import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

if TYPE_CHECKING:
    from sevens_cli.terminal.table import Table

FOR_A_JOINER = {"url", "join", "seat", "name", "record"}
FOR_A_SERVER = {"invite", "turn_seconds"}


@click.command()
@click.option("--players", type=click.IntRange(2, 6), metavar="N", help="4 by default.")
@click.option(
    "--bot",
    type=click.Choice(["random", "heuristic", "expert"]),
    multiple=True,
    help="Your opponents, heuristic by default. Repeat it to mix them.",
)
@click.option("--name", help="What others see, up to 40 characters.")
@click.option("--seed", help="The same seed gives the same deals.")
@click.option(
    "--hands-to-win", type=click.IntRange(1, 10), default=1, metavar="N", help="1 by default."
)
@click.option(
    "--leftover-points",
    type=click.Choice(["none", "cards", "pips"]),
    default="none",
    help="What the cards left in a hand score.",
)
@click.option("--opening-card", default="7D", metavar="CARD", help="Any 7. 7D by default.")
@click.option(
    "--voluntary-passes",
    type=click.IntRange(0, 10),
    default=0,
    metavar="N",
    help="How often in a hand a seat may pass by choice.",
)
@click.option(
    "--record",
    type=click.Path(dir_okay=False, writable=True, path_type=Path),
    help="Play one game, and save it for `sevens replay`.",
)
@click.option("--url", metavar="URL", help="Play on this server.")
@click.option("--invite", type=click.IntRange(1, 5), metavar="N", help="Keep N seats for people.")
@click.option("--turn-seconds", type=click.IntRange(1, 86400), metavar="N", help="The turn clock.")
@click.option("--join", metavar="GAME", help="Take an open seat, by the game's id or its link.")
@click.option("--seat", type=click.IntRange(0, 5), metavar="N", help="Which seat to join.")
def play(record: Path | None, **options: Any) -> None:
    """Play in the terminal: against bots with no server, or on one with other people.

    \b
    Examples:
      sevens play
      sevens play --players 2 --bot expert --hands-to-win 3
      sevens play --url http://127.0.0.1:8000 --invite 1
      sevens play --url http://127.0.0.1:8000 --join GAME --name East

    Type a card, such as 7d or 10h, or pass, help or quit. NO_COLOR turns colour off. If the
    server wants an API key, put it in SEVENS_API_KEY.
    """
    from sevens_cli.terminal.dialogue import Quit
    from sevens_cli.terminal.local import LocalTable
    from sevens_cli.terminal.screen import say
    from sevens_cli.terminal.wishes import Wishes

    _check_together(click.get_current_context())
    if record and not os.access(record.parent, os.W_OK):
        raise click.BadParameter("Its folder is missing or read-only.", param_hint="--record")
    wishes = Wishes(**options)
    try:
        if wishes.url is None and wishes.join is None:
            _play_at(LocalTable(wishes.match(), wishes.occupants()), record)
        else:
            from sevens_cli.terminal.seating import sit_down

            with sit_down(wishes) as table:
                _play_at(table, record)
    except Quit:
        pass
    except EOFError:
        say("")
    except KeyboardInterrupt:
        say("")
        raise


def _check_together(context: click.Context) -> None:
    given = {
        option
        for option in context.params
        if context.get_parameter_source(option) is ParameterSource.COMMANDLINE
    }
    if "join" in given:
        misplaced, why = given - FOR_A_JOINER, "is for a new game, so it cannot go with --join"
    elif "seat" in given:
        misplaced, why = {"seat"}, "needs --join"
    else:
        misplaced, why = set() if "url" in given else given & FOR_A_SERVER, "needs --url"
    if misplaced:
        raise click.UsageError(f"--{min(misplaced).replace('_', '-')} {why}.")


def _play_at(table: "Table", record: Path | None) -> None:
    from sevens_cli.terminal.dialogue import HELP, play_game, wants_rematch
    from sevens_cli.terminal.screen import say

    say(*HELP)
    play_game(table)
    while not record and wants_rematch():
        table.rematch()
        play_game(table)
    if record:
        text = json.dumps(table.record(), indent=2) + "\n"
        try:
            record.write_text(text, encoding="utf-8")
        except OSError as error:
            raise click.FileError(str(record), error.strerror) from None
        say(f"Saved the game in {record}.")
