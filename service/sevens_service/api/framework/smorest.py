"""flask-smorest's blueprint, with decorators for credentials and errors."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any, TypeAlias

import flask_smorest
from flask import request

from sevens_service import limits
from sevens_service.api.framework import auth, parsing
from sevens_service.api.framework.context import DISCONNECTED, Caller, current_caller
from sevens_service.api.framework.middleware import LOG_ENTRY, SERVICE
from sevens_service.api.framework.operations import (
    DECLARED,
    METHODS_WITH_A_BODY,
    Credential,
    Json,
    Operation,
)
from sevens_service.api.schemas.requests import EmptySchema
from sevens_service.concurrency import wait_for
from sevens_service.games.idempotency import key_of
from sevens_service.problems import CODES
from sevens_service.scheduling import Job, current_job

__all__ = ["Blueprint", "Json"]

View: TypeAlias = Callable[..., Any]
Decorator: TypeAlias = Callable[[View], View]

_EMPTY = EmptySchema()
_KEY_CHECKS = {"api_key": auth.identify, "app_key": auth.identify_app}


class Blueprint(flask_smorest.Blueprint):  # type: ignore[misc]
    """A blueprint whose routes refuse any query or body that they do not declare.

    flask-smorest's decorators write the OpenAPI document. A request does not pass through them,
    since its parser ignores a body of another content type, and views encode their own answers.
    An operation's id is its view's name in camel case.
    """

    # flask-smorest has no type annotations.
    route: Callable[..., Decorator]
    response: Callable[..., Decorator]
    alt_response: Callable[..., Decorator]
    doc: Callable[..., Decorator]

    def arguments(self, schema: Any, *, location: str = "json", **options: Any) -> Decorator:
        """Declare a view's query or its body, which it gets as arguments, in that order."""
        document = super().arguments(schema, location=location, **options)
        declare = _declare(query=schema()) if location == "query" else _declare(body=schema())
        return lambda view: declare(document(view))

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
        operation = _operation_of(view_func)._replace(
            id=endpoint or first + "".join(map(str.title, others)),
            is_versioned=f"{self.url_prefix or ''}{rule}".startswith("/v1/"),
        )
        documented = self.doc(**{DECLARED: operation})(view_func)
        view = wraps(documented)(_served(inspect.unwrap(view_func), operation))
        super().add_url_rule(rule, operation.id, view, **options)


def _operation_of(view: View) -> Operation:
    return getattr(view, "operation", Operation())


def _declare(**facts: Any) -> Decorator:
    """Add to a view's `Operation`. Outer decorators copy it, with `functools.wraps`."""

    def decorator(view: Any) -> Any:
        view.operation = _operation_of(view)._replace(**facts)
        return view

    return decorator


def _served(view: View, operation: Operation) -> View:
    """What Flask calls: it checks the credentials, parses the arguments, and runs the view."""
    credentials, shortest_key = operation.credentials, operation.shortest_key
    takes_token = "token" in credentials or "optional_token" in credentials
    checks = (_KEY_CHECKS[each] for each in credentials if each in _KEY_CHECKS)
    identify = next(checks, auth.identify_if_keyed)

    is_async = inspect.iscoroutinefunction(view)

    def served(**path: Any) -> Any:
        environ = request.environ
        service = environ[SERVICE]
        environ[LOG_ENTRY]["route"] = operation.id
        creator = identify(environ, service.settings)
        token = auth.read_token(environ) if takes_token else None
        if key := parsing.read_key(environ, shortest_key) if shortest_key else None:
            is_stranger = not token and not (creator.owner and "api_key" in credentials)
            key = key_of(key, auth.stranger(environ, service.settings) if is_stranger else None)
        arguments = []
        if operation.query:
            arguments.append(parsing.read_query(environ, operation.query))
        elif operation.is_versioned:  # Probes add cache-busters to health checks, which are not.
            parsing.read_query(environ, _EMPTY)
        if operation.body:
            arguments.append(parsing.read_body(environ, operation.body))
        elif environ["REQUEST_METHOD"] in METHODS_WITH_A_BODY:
            parsing.read_body(environ, _EMPTY)
        # Neither is reset, since a deferred response needs them. The next request has its own.
        current_caller.set(Caller(service, creator, token, key))
        current_job.set(Job(creator.counter, environ.get(DISCONNECTED)))
        answer = view(*arguments, **path)
        return wait_for(answer) if is_async else answer

    return served
