"""Plain-text formatting that the commands share."""

import re
from collections.abc import Sequence
from unicodedata import category, east_asian_width

from sevens_engine.text import printable

# What a spreadsheet or pandas takes for a formula, a number, a date, a truth value or no value.
_NOT_READ_AS_TEXT = re.compile(
    r"""\s*(
        [-=+@\uff0d\uff1d\uff0b\uff20'\#].*
        | \W*\d[\d\W]*(e[-+]?\d+|[ap]m)?
        | [\d\W]*(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\W*\d[\d\W]*
        | \d+\W*(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*
        | true | false | none | null | nan | n/?a | <na> | inf(inity)?
    )\s*""",
    re.IGNORECASE | re.VERBOSE,
)


def align(rows: Sequence[Sequence[str]], *, gap: int = 2, numeric: bool = False) -> list[str]:
    """Rows of cells as lines, in columns. If `numeric`, all but the first are right-aligned."""
    widths = [max(map(width_of, column)) for column in zip(*rows, strict=True)]

    def padded(column: int, cell: str) -> str:
        padding = " " * (widths[column] - width_of(cell))
        return padding + cell if numeric and column else cell + padding

    return [(" " * gap).join(padded(*each) for each in enumerate(row)) for row in rows]


def counted(count: int, noun: str) -> str:
    """`1 card`, or `2 cards`."""
    return f"{count} {noun}{'s' * (count != 1)}"


def as_cell(text: str) -> str:
    """A user's text for a CSV file, after an apostrophe if it would not be read as text."""
    text = printable(text)
    return f"'{text}" if _NOT_READ_AS_TEXT.fullmatch(text) else text


def width_of(text: str) -> int:
    """How many terminal columns the text takes."""
    return sum(
        2 if east_asian_width(c) in "WF" else category(c) not in ("Mn", "Me", "Cf") for c in text
    )
