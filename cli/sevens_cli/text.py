"""Plain-text formatting that the commands share."""

from collections.abc import Sequence
from unicodedata import combining, east_asian_width


def align(rows: Sequence[Sequence[str]], *, gap: int = 2, numeric: bool = False) -> list[str]:
    """Rows of cells as lines, in columns. If `numeric`, all but the first are right-aligned."""
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]

    def padded(column: int, cell: str) -> str:
        padding = " " * (widths[column] - _width(cell))
        return padding + cell if numeric and column else cell + padding

    return [(" " * gap).join(padded(*each) for each in enumerate(row)) for row in rows]


def counted(count: int, noun: str) -> str:
    """`1 card`, or `2 cards`."""
    return f"{count} {noun}{'s' * (count != 1)}"


def _width(text: str) -> int:
    """How many terminal columns the text takes."""
    return sum(2 if east_asian_width(c) in "WF" else not combining(c) for c in text)
