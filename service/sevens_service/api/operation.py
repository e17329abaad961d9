"""Declares an operation once, for both the parsing of its requests and the OpenAPI document."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import update_wrapper
from itertools import groupby
from typing import Any, Literal, TypeAlias

import flask_smorest
from flask import Response, current_app, request
from marshmallow import Schema
from werkzeug.routing import BaseConverter

from sevens_engine.rules import MAX_PLAYERS
from sevens_service import limits
from sevens_service.api import parsing
from sevens_service.api.call import Call, check_api_key
from sevens_service.api.middleware import note_for_log
from sevens_service.api.schemas.answers import ProblemSchema
from sevens_service.api.schemas.requests import NothingSchema
from sevens_service.problems import CODES

View: TypeAlias = Callable[..., Response]
Json: TypeAlias = dict[str, Any]
Access: TypeAlias = Literal["anyone", "api_key", "token_optional", "token"]

_SECURITY: dict[Access, list[Json]] = {
    "anyone": [],
    "api_key": [{"apiKey": []}, {}],
    "token_optional": [{"token": []}, {}],
    "token": [{"token": []}],
}
_ACCESS_ERRORS: dict[Access, str] = {
    "anyone": "",
    "api_key": "invalid_api_key",
    "token_optional": "invalid_token game_not_found not_found game_unreadable",
    "token": "token_required invalid_token game_not_found not_found game_unreadable",
}
_SHORTEST_KEY = {"any": 1, "secret": limits.SECRET_KEY_MIN_LENGTH}


class SeatConverter(BaseConverter):
    """A seat's number in a path."""

    regex = f"[0-{MAX_PLAYERS - 1}]"

    def to_python(self, value: str) -> int:
        return int(value)


@dataclass(frozen=True)
class Operation:
    """What an operation takes and gives."""

    id: str
    method: str
    path: str
    access: Access
    answers: Mapping[int, Json]
    """The successes, as `answers_with` describes them."""
    errors: str = ""
    """Its own codes. Those that follow from its other fields are added."""
    body: type[Schema] | None = None
    examples: Mapping[str, Json] = field(default_factory=dict)
    query: type[Schema] | None = None
    headers: tuple[Json, ...] = ()
    key: Literal["any", "secret"] | None = None
    """Whether it takes an idempotency key, and whether a repeat hands out tokens."""

    @property
    def is_versioned(self) -> bool:
        """Health checks and metrics stand outside the versioned API, and ignore a query."""
        return self.path.startswith("/v1/")

    def describe(self) -> Json:
        """Its entry in the OpenAPI document."""
        described: Json = {"operationId": self.id, "security": _SECURITY[self.access]}
        parameters = [*self.headers]
        if self.query:
            parameters.append({"in": "query", "schema": self.query})
        if self.key:
            parameters.append(self._key_parameter(_SHORTEST_KEY[self.key]))
        if parameters:
            described["parameters"] = parameters
        if self.body:
            examples = {title: {"value": value} for title, value in self.examples.items()}
            described["requestBody"] = {
                "required": any(each.required for each in self.body().fields.values()),
                "content": {"application/json": {"schema": self.body, "examples": examples}},
            }
        replayed = {"Idempotent-Replayed": "IdempotentReplayed"} if self.key else {}
        described["responses"] = {
            str(status): {**success, "headers": success["headers"] | replayed}
            for status, success in self.answers.items()
        } | self._error_responses()
        return described

    def _key_parameter(self, shortest: int) -> Json:
        secrecy = " A repeat returns the tokens again, so keep it secret." * (self.key == "secret")
        return {
            "in": "header",
            "name": "Idempotency-Key",
            "description": "A random UUID. The same request sent again with it changes nothing,"
            f" and succeeds again with the game as it is now.{secrecy}",
            "schema": {
                "type": "string",
                "minLength": shortest,
                "maxLength": limits.KEY_LENGTH,
                "pattern": "^[!-~]([ -~]*[!-~])?$",
            },
        }

    def _error_responses(self) -> Json:
        codes = f"{self.errors} {_ACCESS_ERRORS[self.access]} internal_error"
        if self.is_versioned:
            codes += " invalid_request storage_unavailable"
        if self.method in ("POST", "PATCH"):
            codes += " malformed_json body_too_large storage_full"
        if self.key:
            codes += " idempotency_key_reused"
        listed = [code for code in CODES if code in codes.split()]
        return {
            str(status): {
                "description": " ".join(f"`{code}`: {CODES[code][1]}." for code in same_status),
                "headers": {"Retry-After": "RetryAfter"} if status in (429, 503) else {},
                "content": {"application/problem+json": {"schema": ProblemSchema}},
            }
            for status, same_status in groupby(listed, key=lambda code: CODES[code][0])
        }


def answers_with(
    description: str,
    schema: type[Schema] | Json | None = None,
    media_type: str = "application/json",
    **more: Json,
) -> Json:
    """A successful response, for the OpenAPI document."""
    content = {} if schema is None else {"content": {media_type: {"schema": schema}}}
    return {"description": description, "headers": {}, **content, **more}


class Resource(flask_smorest.Blueprint):  # type: ignore[misc]
    """A blueprint whose views are given a `Call`.

    It parses for itself: webargs ignores a body of another content type, and is slower.
    """

    def operation(self, *args: Any, **kwargs: Any) -> Callable[[View], View]:
        """Register a view. The arguments are those of `Operation`."""
        operation = Operation(*args, **kwargs)

        def register(view: View) -> View:
            handler = _with_call(operation, view)
            # `doc` returns a wrapper. Its attributes are what is wanted, and not its extra call.
            update_wrapper(handler, self.doc(**operation.describe())(view))
            self.add_url_rule(operation.path, operation.id, handler, methods=[operation.method])
            return view

        return register


def _with_call(operation: Operation, view: View) -> View:
    query = (operation.query or NothingSchema)() if operation.is_versioned else None
    body = (operation.body or NothingSchema)() if operation.method in ("POST", "PATCH") else None
    takes_token = operation.access in ("token", "token_optional")

    def parse_and_call(**path: Any) -> Response:
        environ = request.environ
        service = current_app.extensions["sevens"]
        note_for_log(environ, route=operation.id)
        call = Call(
            service,
            environ,
            check_api_key(environ, service.settings) if operation.access == "api_key" else "",
            parsing.read_token(environ) if takes_token else None,
            parsing.read_key(environ, _SHORTEST_KEY[operation.key]) if operation.key else None,
            parsing.read_query(environ, query) if query else {},
            parsing.read_body(environ, body) if body else {},
        )
        return view(call, **path)

    return parse_and_call
