"""Reads a request's body, query and headers, and refuses what does not fit."""

import json
from collections.abc import Iterator
from functools import cache
from itertools import islice
from typing import Any, NoReturn
from urllib.parse import parse_qsl
from wsgiref.types import WSGIEnvironment

import msgspec
from marshmallow import Schema, ValidationError

from sevens_engine.text import printable
from sevens_service import limits
from sevens_service.problems import FieldError, Problem, invalid

MAX_ERRORS = 20
CACHE_BUSTER = "_"
"""The name that jQuery and others add to a query, to get past caches."""


def read_body(environ: WSGIEnvironment, schema: Schema) -> dict[str, Any]:
    """JSON in UTF-8 or UTF-16, whatever the content type says. No body, or null, is `{}`."""
    declared = int((environ.get("CONTENT_LENGTH") or "").lstrip("0")[:20] or 0)
    raw = b""
    if 0 < declared <= limits.BODY_BYTES:
        raw = environ["wsgi.input"].read(declared)
    elif not declared and environ.get("wsgi.input_terminated"):
        # A chunked body declares no length, so it is read to one byte past the limit.
        raw = environ["wsgi.input"].read(limits.BODY_BYTES + 1)
    if max(declared, len(raw)) > limits.BODY_BYTES:
        raise Problem("body_too_large", f"Send a body of at most {limits.BODY_BYTES // 1024} KiB.")
    if len(raw) < declared:
        raise Problem("malformed_json", "The body was cut short. Send it again.")
    try:
        text = raw.decode(json.detect_encoding(raw))
    except UnicodeDecodeError:
        detail = "The body is not text. Send JSON in UTF-8 or UTF-16."
        raise Problem("malformed_json", detail) from None
    body = decode_json(text, "The body") if text.strip() else None
    return validate(schema, {} if body is None else body)


def read_query(environ: WSGIEnvironment, schema: Schema) -> dict[str, Any]:
    """The query. A stray name is refused: a mistyped `as_seat` would show every hand."""
    if not (query := environ.get("QUERY_STRING")) and not _requires_any(schema):
        return {}
    values: dict[str, str] = {}
    for name, value in parse_qsl(query, keep_blank_values=True):
        if name == CACHE_BUSTER:
            continue
        if name in values:
            raise invalid(_shown(name), "Give this once.")
        values[name] = value
    return validate(schema, values)


@cache
def _requires_any(schema: Schema) -> bool:
    return any(field.required for field in schema.fields.values())


def read_key(environ: WSGIEnvironment, shortest: int) -> str | None:
    """The idempotency key."""
    key: str | None = environ.get("HTTP_IDEMPOTENCY_KEY")
    if key is not None and not shortest <= len(key) <= limits.KEY_LENGTH:
        raise invalid(
            "Idempotency-Key",
            f"Must be {shortest} to {limits.KEY_LENGTH} ASCII characters. Use a random UUID.",
        )
    return key


def _no_such_number(name: str) -> NoReturn:
    raise json.JSONDecodeError(f"{name} is not a number", "", 0)


_decode_quickly = msgspec.json.Decoder().decode
_decode_json = json.JSONDecoder(parse_constant=_no_such_number).decode


def decode_json(text: str, what: str) -> object:
    """The value in a text. `what` names the text in the error."""
    try:
        return _decode_quickly(text)
    except (ValueError, RecursionError):
        pass  # The standard decoder takes a little more, and says where a fault is.
    try:
        return _decode_json(text)
    except json.JSONDecodeError as error:
        where = f" at line {error.lineno}, column {error.colno}" if error.doc else ""
        fault = f"{what} is not JSON: {error.msg.removesuffix(' at')}{where}."
    except RecursionError:
        fault = f"{what} is nested too deeply. No request needs more than a few levels."
    except ValueError:
        fault = f"{what} holds a number with too many digits."
    raise Problem("malformed_json", fault)


def validate(schema: Schema, data: object) -> dict[str, Any]:
    """The data as the schema loads it. Raises `invalid_request`, naming the fields at fault."""
    try:
        loaded: dict[str, Any] = schema.load(data)  # type: ignore[arg-type]
    except ValidationError as error:
        errors = list(islice(_flatten(error.messages, ()), MAX_ERRORS))
        detail = " ".join(f"{each['field']}: {each['message']}" for each in errors[:3])
        raise Problem("invalid_request", detail, errors=errors) from None
    return loaded


def _flatten(messages: Any, path: tuple[str, ...]) -> Iterator[FieldError]:
    """marshmallow's tree of messages, as fields named like `seats.2.name`."""
    if isinstance(messages, dict):
        for name, inner in messages.items():
            yield from _flatten(inner, path if name == "_schema" else (*path, _shown(name)))
    else:
        for message in messages:
            yield {"field": ".".join(path) or "body", "message": message}


def _shown(name: object) -> str:
    """A name that the caller chose, short and safe to print."""
    return printable(str(name)[:60], "?")
