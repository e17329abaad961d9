"""`sevens replay`"""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click

from sevens_cli.flags import flag, int_option
from sevens_cli.play.console import failure, say
from sevens_cli.replay import move_table, render
from sevens_cli.replay.game import NoSuchPosition, RecordedGame
from sevens_cli.replay.record_file import Source, read_records
from sevens_engine import HOST, BadRecord
from sevens_engine.rules import MAX_PLAYERS


@dataclass(frozen=True)
class Output:
    """What to show of each record."""

    quiet: bool
    at: int | None
    hand: int | None
    seat: int | None
    json: bool
    csv: bool
    bot: str | None
    move_ms: int | None

    def __post_init__(self) -> None:
        given = [
            name for name, value in vars(self).items() if value is not None and value is not False
        ]
        for alone in ("quiet", "csv"):
            if alone in given and len(given) > 1:
                other = next(name for name in given if name != alone)
                raise click.UsageError(f"{flag(alone)} cannot go with {flag(other)}.")
        if self.bot is not None and (other_flags := set(given) - {"bot", "seat", "move_ms"}):
            raise click.UsageError(f"--bot cannot go with {flag(min(other_flags))}.")
        for option, needed in (("bot", "seat"), ("move_ms", "bot")):
            if option in given and needed not in given:
                raise click.UsageError(f"{flag(option)} needs {flag(needed)}.")

    def show(self, game: RecordedGame, heading: Sequence[str]) -> None:
        """Write one game. Only text gets the heading."""
        if self.csv:
            move_table.write(move_table.rows(game))
        elif self.bot is not None and self.seat is not None:
            from sevens_cli.replay.repeat import repeat  # The arena is slow to import.

            say(*heading, repeat(game, self.seat, self.bot, self.move_ms))
        elif self.json or (self.at, self.hand, self.seat) != (None, None, None):
            view = game.view(HOST if self.seat is None else self.seat, self.hand, self.at)
            if self.json:
                click.echo(json.dumps(view))
            else:
                say(*heading, *render.position(view))
        else:
            say(*heading, *(() if self.quiet else render.transcript(game)), *render.verdict(game))


def _existing(context: click.Context, _: click.Parameter, files: Sequence[str]) -> Sequence[str]:
    """`click.File` would hold every file open at once, and a folder of games can be thousands."""
    for file in files:
        try:
            if file != "-":
                Path(file).stat()
        except OSError as error:
            raise click.BadParameter(f"{click.format_filename(file)!r}: {error.strerror}") from None
    return files


@click.command()
@click.argument(
    "files",
    metavar="FILE...",
    nargs=-1,
    required=True,
    type=click.Path(dir_okay=False, allow_dash=True),
    callback=_existing,
)
@click.option("-q", "--quiet", is_flag=True, help="Show only the winner, and what was checked.")
@int_option("--at", 0, None, "Show the position after move N of the game. 0 is the deal.")
@int_option("--hand", 1, None, "Count --at within hand N. Alone, it shows that hand's end.")
@int_option("--seat", 0, MAX_PLAYERS - 1, "Show the position as this seat sees it.")
@click.option("--json", is_flag=True, help="Print the position as a view, on one line.")
@click.option("--csv", is_flag=True, help="Print a row for each move.")
@click.option(
    "--bot", metavar="BOT", help="Ask this bot for each move of --seat, to repeat a fault."
)
@int_option("--move-ms", 1, 3_600_000, "The milliseconds that --bot may take over a move.")
def replay(files: Sequence[str], **options: Any) -> None:
    """Check games' records against the rules and their seeds, and show them.

    A FILE holds one record or many: one after another, in a JSON array, or as /v1/bulk/records
    gives them. It may be - for standard input. A record that fails the check gets an error that
    names the hand and the move. The rest are still shown, and the exit code is 1.

    \b
    Examples:
      sevens play --record game.json
      sevens replay game.json
      sevens replay game.json --at 26 --seat 0 --json
      sevens replay games.jsonl more/*.json --csv > moves.csv
      curl -s http://127.0.0.1:8000/v1/games/GAME/record | sevens replay -
    """
    output, shown, failed = Output(**options), False, False
    for source, record in _records(files):
        try:
            if isinstance(record, BadRecord):
                raise record
            game = RecordedGame(record, source)
            if output.csv and not shown:
                move_table.write([move_table.COLUMNS])
            is_one_of_many = len(files) > 1 or source != Source(source.file)
            output.show(game, [*[""] * shown, f"{source}:"] if is_one_of_many else [])
            shown = True
        except (BadRecord, NoSuchPosition) as error:
            failure(f"{source}: {error}").show()
            failed = True
    if failed:
        raise SystemExit(1)


def _records(files: Sequence[str]) -> Iterator[tuple[Source, dict[str, Any] | BadRecord]]:
    """Each record in turn, or why it or the rest of its file cannot be read."""
    for file in files:
        name = "<stdin>" if file == "-" else click.format_filename(file)
        try:
            with click.open_file(file, "rb") as opened:
                yield from read_records(opened, name)
        except (BadRecord, OSError) as error:
            yield Source(name), BadRecord(str(error))
