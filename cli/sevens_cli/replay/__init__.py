"""`sevens replay`"""

from typing import BinaryIO

import click

import sevens_engine
from sevens_cli.play.console import failure, say
from sevens_cli.play.drawing import seat_names
from sevens_cli.replay.record_file import read_record
from sevens_cli.replay.render import transcript, verdict


@click.command()
@click.argument("file", type=click.File("rb"))
@click.option("-q", "--quiet", is_flag=True, help="Show only the winner, and what was checked.")
def replay(file: BinaryIO, quiet: bool) -> None:
    """Check a game's record against the rules and its seed, and show it.

    FILE may be - for standard input. A record that fails the check ends with exit code 1, and an
    error that names the hand and the move.

    \b
    Examples:
      sevens play --record game.json
      sevens replay game.json
      curl -s http://127.0.0.1:8000/v1/games/GAME/record | sevens replay -
    """
    try:
        record = read_record(file)
        match = sevens_engine.replay(record)
    except (sevens_engine.BadRecord, OSError) as error:
        raise failure(f"{click.format_filename(file.name)}: {error}") from None

    seats = seat_names([seat if isinstance(seat, dict) else {} for seat in record["seats"]])
    if not quiet:
        say(*transcript(match, seats))
    say(*verdict(match, seats))
