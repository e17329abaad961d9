"""Terminal input and output. All output is escaped, so no name can inject control codes."""

import os
import re
import sys

import click

from sevens_engine.text import printable

SUIT_SYMBOLS = dict(zip("CDHS", "♣♦♥♠", strict=True))

_CARD = re.compile(r"\[?\b(?:10|[2-9AJQK])([♣♦♥♠])\]?")
# A four-colour pack, with spades in the terminal's default colour.
_COLOURS = {"♣": "green", "♦": "bright_blue", "♥": "red", "♠": None}
_LETTERS = str.maketrans({sign: letter for letter, sign in SUIT_SYMBOLS.items()} | {"·": "."})


def say(*lines: str) -> None:
    """Print some lines, with their cards in colour."""
    for line in lines:
        click.echo(_rendered(line.rstrip()))


def ask(question: str) -> str:
    """One line of input. Raises `EOFError` when there is no more."""
    click.echo(_rendered(question), nl=False)
    typed = sys.stdin.buffer.readline() if sys.stdin else b""
    if not typed:
        raise EOFError
    answer = typed.decode(sys.stdin.encoding, "replace").removeprefix("\ufeff").strip()
    if not sys.stdin.isatty():
        say(answer[:80])  # Nothing else echoes it.
    return answer


def failure(message: str) -> click.ClickException:
    """An error to end the command with, which may quote a file or a server."""
    return click.ClickException(printable(message))


def _rendered(line: str) -> str:
    line = printable(line)
    if not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb":
        line = _CARD.sub(_coloured, line)  # click drops the colour from a pipe.
    encoding = sys.stdout.encoding or "ascii"
    if "?" in "♣·".encode(encoding, "replace").decode(encoding):
        line = line.translate(_LETTERS)
    return line.encode(encoding, "backslashreplace").decode(encoding)


def _coloured(card: re.Match[str]) -> str:
    return click.style(card[0], fg=_COLOURS[card[1]], bold=card[0].startswith("[") or None)
