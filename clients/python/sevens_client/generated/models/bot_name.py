from typing import Literal

BotName = Literal["expert", "heuristic", "random"]

BOT_NAME_VALUES: set[BotName] = {
    "expert",
    "heuristic",
    "random",
}


def check_bot_name(value: str) -> BotName:
    if value in BOT_NAME_VALUES:
        return value
    raise TypeError(f"Unexpected value {value!r}. Expected one of {BOT_NAME_VALUES!r}")
