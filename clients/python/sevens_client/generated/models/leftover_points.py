from typing import Literal

LeftoverPoints = Literal["cards", "none", "pips"]

LEFTOVER_POINTS_VALUES: set[LeftoverPoints] = {
    "cards",
    "none",
    "pips",
}


def check_leftover_points(value: str) -> LeftoverPoints:
    if value in LEFTOVER_POINTS_VALUES:
        return value
    raise TypeError(f"Unexpected value {value!r}. Expected one of {LEFTOVER_POINTS_VALUES!r}")
