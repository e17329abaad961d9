"""A game's moves as rows of CSV."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence

import click

from sevens_cli.replay.game import STAND_IN, RecordedGame
from sevens_cli.text import as_cell
from sevens_engine.cards import move_names
from sevens_engine.views import LOCAL

COLUMNS = ("game", "hand", "seat", "move", "choice", "move_number", "name", "bot", "file")


def rows(game: RecordedGame) -> Iterator[Sequence[object]]:
    """A row for each move, in the order of `COLUMNS`."""
    label = as_cell(str(game.source) if game.id == LOCAL else game.id)
    file = as_cell(game.source.file)
    cells = {
        each: (as_cell(each.name or ""), as_cell(each.bot or ""))
        for each in (*game.occupants, STAND_IN)
    }
    moves = [move_names(hand.history) for hand in game.hands]
    for match in game.positions():
        if (seat := match.turn) is None:
            continue
        hand, made = match.hand_number, len(match.hand_in_play().history)
        if made < len(moves[hand - 1]):  # A resignation leaves a turn with no move.
            choice = int(len(match.legal_moves()) > 1)
            mover = cells[game.occupants_at(hand, made + 1)[seat]]
            yield label, hand, seat, moves[hand - 1][made], choice, made + 1, *mover, file


def write(table: Iterable[Sequence[object]]) -> None:
    """Print rows in UTF-8, whatever the terminal's encoding is."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(table)
    click.echo(text.getvalue().encode(), nl=False)
