"""The parts of the OpenAPI document that belong to no one operation."""

import json
from typing import Any
from urllib.parse import quote

import flask_smorest
from apispec.ext.marshmallow import MarshmallowPlugin
from flask import Flask
from marshmallow.fields import Field
from werkzeug.routing import BaseConverter

from sevens_engine.rules import MAX_PLAYERS
from sevens_service.api.framework.errors import handle_error
from sevens_service.api.framework.operations import Json, OperationPlugin
from sevens_service.api.schemas.examples import response_examples
from sevens_service.api.schemas.fields import ENUMS, StrictField
from sevens_service.api.schemas.history import FinishedWebhookSchema
from sevens_service.api.schemas.requests import RequestSchema
from sevens_service.api.schemas.responses import ProblemSchema, WebhookSchema
from sevens_service.api.schemas.socket import MESSAGES

DESCRIPTION = """\
The card game Sevens (Fan Tan, Parliament), for two to six players.

**A first game.** Call `createGame`, copy the `host_token` into *Authorize*, and the game's `id`
into `deal`. Then `playCard` one of `legal_moves.cards`, or `passTurn`, until there is a `winner`.

**Callers.** The host's token sees every hand and moves for any seat. A seat's token sees its own
cards, moves for its seat, and can deal. With no token, anyone who knows the game's id can watch,
unless the game is private.

**Retries.** A write with an `Idempotency-Key` is safe to send again after any failure. With
`expected_version`, a write to a game that has moved on is refused.

**The socket.** `GET /v1/games/{game_id}/socket` is a WebSocket. Send `SocketHello` first, and then
`SocketPlay`, `SocketPass` or `SocketDeal`. The server sends `SocketGame` and `SocketError`.

**Other ways to write it.** Besides what the schemas show, a request may have `[]` for `{}` and
`{}` for `[]`, null for no body, `""` for an optional enum or card that is unset, and an enum's
value in any case. A whole number in a URL may end in `.0`, a path may end in a slash, and a query
may have the cache-buster `_`.

**Errors** are `application/problem+json`, with a stable `code` and a `detail` for people.
Answers may gain fields, and `code`, an event's `type` and `bot` may gain values.
"""

_SECURITY_SCHEMES = {
    "token": {
        "type": "http",
        "scheme": "bearer",
        "description": "The host's token, or a seat's. It is good for one game.",
    },
    "tokenHeader": {
        "type": "apiKey",
        "in": "header",
        "name": "X-Sevens-Token",
        "description": "The same token, for when a proxy takes `Authorization` for itself."
        " If both are sent, this one counts.",
    },
    "apiKey": {
        "type": "apiKey",
        "in": "header",
        "name": "X-API-Key",
        "description": "Needed only on a server that sets `SEVENS_API_KEYS` or `SEVENS_APPS`."
        " A route that takes no token also takes it as `Authorization: Bearer <key>`.",
    },
}
_HEADERS = {
    "Location": {"description": "The new game's path.", "schema": {"type": "string"}},
    "IdempotentReplayed": {
        "description": "`true` if this request was a repeat, and so changed nothing.",
        "schema": {"type": "string"},
    },
    "RetryAfter": {
        "description": "Seconds to wait before trying again.",
        "required": True,
        "schema": {"type": "integer"},
    },
}
_PATH_PARAMETERS = {"game_id": "The game's `id`.", "seat": "The seat's number, from 0."}


class SeatConverter(BaseConverter):
    """A seat's number in a path. Godot writes 1 as `1.0`."""

    regex = rf"[0-{MAX_PLAYERS - 1}](?:\.0+)?"

    def to_python(self, value: str) -> int:
        return int(value[0])


class SevensApi(flask_smorest.Api):  # type: ignore[misc]
    """flask-smorest, with our errors and our fields."""

    ERROR_SCHEMA = ProblemSchema
    DEFAULT_ERROR_RESPONSE_NAME = None  # Each operation lists its own errors.

    def __init__(self, app: Flask) -> None:
        spec = {
            "title": "Sevens",
            "version": "1",
            "openapi_version": "3.1.0",
            "servers": [{"url": "/"}],
            "info": {"description": DESCRIPTION},
            "marshmallow_plugin": MarshmallowPlugin(
                schema_name_resolver=_component_name,
            ),
            "extra_plugins": [OperationPlugin()],
        }
        super().__init__(app, spec_kwargs=spec)
        app.register_error_handler(Exception, handle_error)
        app.url_map.converters["seat"] = SeatConverter
        self.register_converter(
            SeatConverter, lambda _: {"type": "integer", "minimum": 0, "maximum": MAX_PLAYERS - 1}
        )
        self.ma_plugin.converter.add_attribute_function(_own_field)
        components = self.spec.components
        for name, scheme in _SECURITY_SCHEMES.items():
            components.security_scheme(name, scheme)
        for name, header in _HEADERS.items():
            components.header(name, header)
        for name, values in ENUMS.items():
            components.schema(name, {"type": "string", "enum": list(values)})

    def handle_http_exception(self, error: Exception) -> Any:
        return handle_error(error)

    def document(self) -> str:
        """The document's text, once every blueprint is registered."""
        for message in (*MESSAGES, WebhookSchema, FinishedWebhookSchema):
            self.spec.components.schema(_component_name(message), schema=message)
        document = self.spec.to_dict()
        del document["components"]["schemas"]["PaginationMetadata"]  # flask-smorest's, unused.
        for (schema, *_), name in self.ma_plugin.converter.refs.items():
            if issubclass(schema, RequestSchema):
                _allow_null_where_optional(document["components"]["schemas"][name])
        for name, example in response_examples().items():
            document["components"]["schemas"][name]["examples"] = [example]
        for path in document["paths"].values():
            for parameter in path.get("parameters", ()):
                parameter["description"] = _PATH_PARAMETERS[parameter["name"]]
        return json.dumps(document, indent=2, ensure_ascii=False) + "\n"


def under_prefix(document: str, prefix: str) -> str:
    """The document's text, for a server that is mounted at this path."""
    return document.replace('"url": "/"', f'"url": "{quote(prefix) or "/"}"', 1)


def _component_name(schema: Any) -> str:
    kind = schema if isinstance(schema, type) else type(schema)
    return kind.__name__.removesuffix("Schema")


def _own_field(_converter: object, field: Field[Any], ret: Json, **_: object) -> Json:
    """Describe one of our own fields by its `shape`."""
    if not isinstance(field, StrictField):
        return {}
    shape = dict(field.shape)
    for guessed in ("type", "anyOf"):
        ret.pop(guessed, None)
    return _or_null(shape) if field.allow_none else shape


def _allow_null_where_optional(request: Json) -> None:
    properties = request["properties"]
    for name in properties.keys() - request.get("required", ()):
        properties[name] = _or_null(properties[name])


def _or_null(shape: Json) -> Json:
    if "$ref" in shape:
        rest = {key: value for key, value in shape.items() if key != "$ref"}
        return rest | {"anyOf": [{"$ref": shape["$ref"]}, {"type": "null"}]}
    kinds = shape.get("type", "null")  # With no type, it is an `anyOf` that has null already.
    kinds = [kinds] if isinstance(kinds, str) else kinds
    return shape if "null" in kinds else shape | {"type": [*kinds, "null"]}
