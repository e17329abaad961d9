"""What a route declares about itself, and how that appears in the OpenAPI document."""

from collections.abc import Mapping
from itertools import groupby
from typing import Any, Literal, NamedTuple, TypeAlias

from apispec import BasePlugin
from marshmallow import Schema

from sevens_service import limits
from sevens_service.api.schemas.fields import KEY_PATTERN
from sevens_service.problems import CODES

Json: TypeAlias = dict[str, Any]
Credential: TypeAlias = Literal["api_key", "app_key", "token", "optional_token", "optional_key"]

METHODS_WITH_A_BODY = ("POST", "PUT", "PATCH")
DECLARED = "x-declared"
"""Where a route's entry in the document holds its `Operation`, until the plugin takes it out."""

_GAME_ERRORS = ["invalid_token", "game_not_found", "not_found", "game_unreadable"]
_CREDENTIALS: dict[Credential, tuple[list[Json], list[str]]] = {
    "api_key": ([{"apiKey": []}, {}], ["invalid_api_key"]),
    "optional_key": ([{}, {"apiKey": []}], []),
    "app_key": ([{"apiKey": []}], ["invalid_api_key", "forbidden"]),
    "token": ([{"token": []}, {"tokenHeader": []}], ["token_required", *_GAME_ERRORS]),
    "optional_token": ([{"token": []}, {"tokenHeader": []}, {}], _GAME_ERRORS),
}
"""The OpenAPI security requirements of each, and the errors that it brings."""


class Operation(NamedTuple):
    """What the decorators of one view have declared."""

    id: str = ""
    is_versioned: bool = False
    query: Schema | None = None
    body: Schema | None = None
    credentials: tuple[Credential, ...] = ()
    shortest_key: int = 0
    """The least length of its `Idempotency-Key`, or 0 if it takes none."""
    codes: tuple[str, ...] = ()
    links: Mapping[int, Json] = {}


class OperationPlugin(BasePlugin):
    """Adds each operation's id, security, idempotency key and errors to its entry."""

    def operation_helper(
        self, path: str | None = None, operations: Json | None = None, **_: Any
    ) -> None:
        for method, entry in (operations or {}).items():
            _document(entry, entry.pop(DECLARED), method.upper())


def _document(entry: Json, operation: Operation, method: str) -> None:
    security: list[Json] = []
    codes = ["internal_error", *operation.codes]
    responses = entry["responses"]
    responses.pop(422, None)  # flask-smorest's own, which ours replaces.
    for credential in operation.credentials:
        alternatives, errors = _CREDENTIALS[credential]
        # A view that accepts several credentials needs one alternative of each.
        security = [held | each for held in security or [{}] for each in alternatives]
        codes += errors
    entry |= {"operationId": operation.id, "security": security}
    if operation.is_versioned:
        codes += "invalid_request", "storage_unavailable"
    if method in METHODS_WITH_A_BODY:
        codes += "malformed_json", "body_too_slow", "body_too_large", "storage_full"
    if operation.shortest_key:
        codes.append("idempotency_key_reused")
        entry.setdefault("parameters", []).append(_key_parameter(operation.shortest_key))
        for success in responses.values():
            success.setdefault("headers", {})["Idempotent-Replayed"] = "IdempotentReplayed"
    for status, links in operation.links.items():
        responses[status]["links"] = links
    responses |= _error_responses([code for code in CODES if code in codes])


def _key_parameter(shortest: int) -> Json:
    secrecy = " A repeat returns the tokens again, so keep it secret." * (shortest > 1)
    return {
        "in": "header",
        "name": "Idempotency-Key",
        "description": "A random UUID. The same request sent again with it changes nothing,"
        f" and succeeds again with the game as it is now.{secrecy}",
        "schema": {
            "type": "string",
            "minLength": shortest,
            "maxLength": limits.KEY_LENGTH,
            "pattern": f"^{KEY_PATTERN}$",
        },
    }


def _error_responses(codes: list[str]) -> dict[int, Json]:
    return {
        status: {
            "description": " ".join(f"`{code}`: {CODES[code][1]}." for code in same_status),
            **({"headers": {"Retry-After": "RetryAfter"}} if status in (429, 503) else {}),
            "content": {"application/problem+json": {"schema": "Problem"}},
        }
        for status, same_status in groupby(codes, key=lambda code: CODES[code][0])
    }
