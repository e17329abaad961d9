"""The one way to the terminal, so that nobody's text can act on it."""

import os
import re
import sys

import click

SIGNS = dict(zip("CDHS", "♣♦♥♠", strict=True))

# Control characters, the line and paragraph separators, and the marks that reorder text.
_UNSAFE = re.compile("[\0-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]")
_CARD = re.compile(r"\[?\b(?:10|[2-9AJQK])([♣♦♥♠])\]?")
# A four-colour pack, whose spades take the terminal's own ink.
_COLOURS = {"♣": "green", "♦": "bright_blue", "♥": "red", "♠": None}
_LETTERS = str.maketrans({sign: letter for letter, sign in SIGNS.items()} | {"·": "."})


def harmless(text: str) -> str:
    """The text, with an escape such as `\\x1b` in place of each character that could do harm."""
    return _UNSAFE.sub(lambda found: ascii(found[0])[1:-1], text)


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
    return click.ClickException(harmless(message))


def _rendered(line: str) -> str:
    line = harmless(line)
    if not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb":
        line = _CARD.sub(_coloured, line)  # click drops the colour from a pipe.
    encoding = sys.stdout.encoding or "ascii"
    if "?" in "♣·".encode(encoding, "replace").decode(encoding):
        line = line.translate(_LETTERS)
    return line.encode(encoding, "backslashreplace").decode(encoding)


def _coloured(card: re.Match[str]) -> str:
    return click.style(card[0], fg=_COLOURS[card[1]], bold=card[0].startswith("[") or None)
