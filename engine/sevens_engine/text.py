"""Users' text: what a player's name may hold, and how to show any text safely."""

import re

NAME_LENGTH = 40

CONTROL_CHARACTER = re.compile("[\0-\x1f\x7f-\x9f]")
# Also the line and paragraph separators, the marks that reorder text, and lone surrogates.
_UNSAFE = re.compile(
    "[\0-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)
_SURROGATE = re.compile("[\ud800-\udfff]")


def is_valid_name(name: str) -> bool:
    """Whether a player may have this name: short, valid Unicode, with no control character."""
    return len(name) <= NAME_LENGTH and not (
        CONTROL_CHARACTER.search(name) or _SURROGATE.search(name)
    )


def printable(text: str, replacement: str = "") -> str:
    """The text, with each character that a terminal would act on replaced.

    With no `replacement`, it becomes an escape such as `\\x1b`.
    """
    return _UNSAFE.sub(lambda found: replacement or ascii(found[0])[1:-1], text)
