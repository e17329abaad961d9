from typing import Literal

OpenSeats = Literal["drop", "expert", "heuristic", "random"]

OPEN_SEATS_VALUES: set[OpenSeats] = {
    "drop",
    "expert",
    "heuristic",
    "random",
}


def check_open_seats(value: str) -> OpenSeats:
    if value in OPEN_SEATS_VALUES:
        return value
    raise TypeError(f"Unexpected value {value!r}. Expected one of {OPEN_SEATS_VALUES!r}")
