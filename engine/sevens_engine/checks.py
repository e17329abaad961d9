"""Checks on the arguments of the engine's public calls. Each raises `Malformed`."""

import random
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from reprlib import repr as brief
from typing import Any

from sevens_engine.errors import Malformed


def plain_int(value: Any) -> Any:
    """An integer of any type, such as NumPy's, as an `int`. A bool, or anything else, as it is."""
    try:
        return value if isinstance(value, bool) else value.__index__()
    except (AttributeError, TypeError):
        return value


def check_range(what: str, value: object, low: int, high: int) -> None:
    """Raise `Malformed` unless the value is an `int` from `low` to `high`."""
    if type(value) is not int or not low <= value <= high:
        raise Malformed(f"{what} must be a whole number from {low} to {high}, not {brief(value)}.")


def whole_number(what: str, value: object, low: int, high: int) -> int:
    """An integer of any type from `low` to `high`, as an `int`."""
    number: int = value if type(value) is int else plain_int(value)
    check_range(what, number, low, high)
    return number


def check_hands(hands: Any) -> None:
    """Raise `Malformed` unless these are lists, one inside the other. Cards are not looked at."""
    if not (_is_list(hands) and all(map(_is_list, hands))):
        raise Malformed(f"hands must hold one list of cards a seat, not {brief(hands)}.")


def check_rng(rng: object) -> None:
    """Raise `Malformed` unless this is a `random.Random`, or the module that stands for one."""
    if not isinstance(rng, random.Random) and rng is not random:
        raise Malformed(f"rng must be a random.Random, such as Random(1), not {brief(rng)}.")


def not_a_view(view: object, error: Exception) -> Malformed:
    """The error for something that could not be read as a view."""
    if not isinstance(view, Mapping):
        return Malformed(f"view must be a game's view, as view_of gives it, not {brief(view)}.")
    cause = f"it has no {error}" if isinstance(error, KeyError) else error
    return Malformed(f"This is not a game's view: {cause}.")


@contextmanager
def reading_a_view(view: object) -> Iterator[None]:
    """Turn the error from a missing field, or from one of the wrong type, into `Malformed`."""
    try:
        yield
    except (AttributeError, LookupError, TypeError) as error:
        raise not_a_view(view, error) from error


def _is_list(value: object) -> bool:
    return type(value) is list or (
        isinstance(value, Collection) and not isinstance(value, str | bytes | Mapping)
    )
