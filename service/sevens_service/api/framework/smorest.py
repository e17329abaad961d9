"""flask-smorest's blueprint, with our parser and with decorators for credentials and errors."""

import inspect
from collections.abc import Callable
from functools import partial, wraps
from itertools import groupby
from typing import Any, Literal, TypeAlias

import flask_smorest
from flask import current_app, request

from sevens_service import limits
from sevens_service.api.framework import auth, parsing
from sevens_service.api.framework.context import DISCONNECTED, Caller, current_caller
from sevens_service.api.framework.middleware import LOG_ENTRY, SERVICE
from sevens_service.api.schemas.fields import KEY_PATTERN
from sevens_service.api.schemas.requests import EmptySchema
from sevens_service.api.schemas.responses import ProblemSchema
from sevens_service.lobby.creation import Creator
from sevens_service.problems import CODES

View: TypeAlias = Callable[..., Any]
Decorator: TypeAlias = Callable[[View], View]
Json: TypeAlias = dict[str, Any]
Credential: TypeAlias = Literal["api_key", "app_key", "token", "optional_token"]

_GAME_ERRORS = ["invalid_token", "game_not_found", "not_found", "game_unreadable"]
_CREDENTIALS: dict[Credential, tuple[list[Json], list[str]]] = {
    "api_key": ([{"apiKey": []}, {}], ["invalid_api_key"]),
    "app_key": ([{"apiKey": []}], ["invalid_api_key", "forbidden"]),
    "token": ([{"token": []}, {"tokenHeader": []}], ["token_required", *_GAME_ERRORS]),
    "optional_token": ([{"token": []}, {"tokenHeader": []}, {}], _GAME_ERRORS),
}
"""The OpenAPI security requirements of each, and the errors that it brings."""

_METHODS_WITH_A_BODY = ("POST", "PUT", "PATCH")
_EMPTY = EmptySchema()
_KEY_CHECKS = {"api_key": auth.identify, "app_key": auth.identify_app}
_NOBODY = Creator(None, "", "")


class Blueprint(flask_smorest.Blueprint):  # type: ignore[misc]
    """A blueprint whose routes refuse any query or body that they do not declare.

    An operation's id is its view's name in camel case.
    """

    ARGUMENTS_PARSER = parsing.Parser()

    # flask-smorest has no type annotations.
    route: Callable[..., Decorator]
    arguments: Callable[..., Decorator]
    response: Callable[..., Decorator]
    alt_response: Callable[..., Decorator]
    doc: Callable[..., Decorator]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._prepare_doc_cbks.append(_document_operation)

    @staticmethod
    def accepts(*credentials: Credential) -> Decorator:
        """Declare which credentials a view reads. It finds them in `caller()`."""
        return _declare(credentials=credentials)

    @staticmethod
    def idempotent(*, returns_tokens: bool = False) -> Decorator:
        """Declare that a view takes an `Idempotency-Key`, a long one if a repeat gets tokens."""
        return _declare(shortest_key=limits.SECRET_KEY_MIN_LENGTH if returns_tokens else 1)

    @staticmethod
    def refuses(*codes: str) -> Decorator:
        """Document a view's own error codes. Its other decorators add theirs."""
        if unknown := set(codes) - CODES.keys():
            raise ValueError(f"Unknown error codes: {', '.join(sorted(unknown))}.")
        return _declare(codes=codes)

    @staticmethod
    def links(status: int, links: Json) -> Decorator:
        """Document the OpenAPI links of one response."""
        return _declare(links={status: links})

    def add_url_rule(
        self, rule: str, endpoint: str | None, view_func: View, **options: Any
    ) -> None:
        first, *others = view_func.__name__.split("_")
        endpoint = endpoint or first + "".join(map(str.title, others))
        versioned = f"{self.url_prefix or ''}{rule}".startswith("/v1/")
        guard = partial(_guarded, endpoint, versioned)
        view = self._decorate_view_func_or_method_view(guard, view_func)
        super().add_url_rule(rule, endpoint, view, **options)


def _declare(**facts: Any) -> Decorator:
    """Add to the `_apidoc` that flask-smorest's decorators keep on a view."""

    def decorator(view: Any) -> Any:
        view._apidoc = getattr(view, "_apidoc", {}) | facts
        return view

    return decorator


def _guarded(operation_id: str, versioned: bool, view: View) -> View:
    """Wrap a view, to check its credentials before its arguments are parsed."""
    doc = getattr(view, "_apidoc", {})
    declared = {each["in"] for each in doc.get("arguments", {}).get("parameters", ())}
    credentials, shortest_key = doc.get("credentials", ()), doc.get("shortest_key")
    takes_token = "token" in credentials or "optional_token" in credentials
    is_async = inspect.iscoroutinefunction(view)
    identify = next((_KEY_CHECKS[each] for each in credentials if each in _KEY_CHECKS), None)

    @_declare(operation_id=operation_id, versioned=versioned)
    @wraps(view)
    def guarded(*args: Any, **kwargs: Any) -> Any:
        environ = request.environ
        service = environ[SERVICE]
        environ[LOG_ENTRY]["route"] = operation_id
        caller = Caller(
            service,
            identify(environ, service.settings) if identify else _NOBODY,
            auth.read_token(environ) if takes_token else None,
            parsing.read_key(environ, shortest_key) if shortest_key else None,
            environ.get(DISCONNECTED),
        )
        # Probes add cache-busters to health checks, which are outside the versioned API.
        if versioned and "query" not in declared:
            parsing.read_query(environ, _EMPTY)
        if "json" not in declared and environ["REQUEST_METHOD"] in _METHODS_WITH_A_BODY:
            parsing.read_body(environ, _EMPTY)
        reset = current_caller.set(caller)
        try:
            return (current_app.ensure_sync(view) if is_async else view)(*args, **kwargs)
        finally:
            current_caller.reset(reset)

    return guarded


def _document_operation(doc: Json, declared: Json, *, method: str, **_: Any) -> Json:
    """Add an operation's id, security, idempotency key and errors to its OpenAPI entry."""
    doc |= {"operationId": declared["operation_id"], "security": []}
    codes = ["internal_error", *declared.get("codes", ())]
    responses = doc.setdefault("responses", {})
    responses.pop(422, None)  # flask-smorest's own, which ours replaces.
    for credential in declared.get("credentials", ()):
        security, errors = _CREDENTIALS[credential]
        # A view that accepts several credentials needs one alternative of each.
        doc["security"] = [held | each for held in doc["security"] or [{}] for each in security]
        codes += errors
    if declared["versioned"]:
        codes += "invalid_request", "storage_unavailable"
    if method.upper() in _METHODS_WITH_A_BODY:
        codes += "malformed_json", "body_too_slow", "body_too_large", "storage_full"
    if shortest := declared.get("shortest_key"):
        codes.append("idempotency_key_reused")
        doc.setdefault("parameters", []).append(_key_parameter(shortest))
        for success in responses.values():
            success.setdefault("headers", {})["Idempotent-Replayed"] = "IdempotentReplayed"
    for status, links in declared.get("links", {}).items():
        responses[status]["links"] = links
    responses |= _error_responses([code for code in CODES if code in codes])
    return doc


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
            "content": {"application/problem+json": {"schema": ProblemSchema}},
        }
        for status, same_status in groupby(codes, key=lambda code: CODES[code][0])
    }
