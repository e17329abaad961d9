"""A request to the API, before it is sent."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import quote

LONGEST_WAIT = 20
"""The seconds for which a long poll is held. Many load balancers end a request at 30."""


@dataclass(frozen=True, slots=True, repr=False)
class Request:
    """One call of a route. A parameter of the query that is None is left out."""

    method: str
    path: str
    body: Mapping[str, object] | None = None
    query: Mapping[str, Any] = field(default_factory=dict)
    wait: float = 0
    """The seconds for which the server may hold its answer."""
    idempotency_key: str | None = None
    needs_api_key: bool = False
    gives_text: bool = False


def game_path(game_id: str, route: str = "") -> str:
    """The path of a game, or of a route under it, such as `/play`."""
    return f"/v1/games/{quote(str(game_id), safe='')}{route}"


def given(**fields: object) -> dict[str, Any]:
    """The fields that are not None."""
    return {name: value for name, value in fields.items() if value is not None}


def to_json(value: object) -> str:
    """JSON, in which NumPy's numbers and arrays are written as Python's are."""
    return json.dumps(value, separators=(",", ":"), allow_nan=False, default=_plain)


def _plain(value: Any) -> object:
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, Mapping):
        return dict(value)
    raise TypeError(
        f"A {type(value).__name__} cannot be sent. Use text, numbers, lists and dicts of them."
    )
