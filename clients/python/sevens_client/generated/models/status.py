from typing import Literal

Status = Literal["finished", "hand_over", "playing", "waiting"]

STATUS_VALUES: set[Status] = {
    "finished",
    "hand_over",
    "playing",
    "waiting",
}


def check_status(value: str) -> Status:
    if value in STATUS_VALUES:
        return value
    raise TypeError(f"Unexpected value {value!r}. Expected one of {STATUS_VALUES!r}")
