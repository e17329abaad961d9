"""Responses, as JSON. Tests hold each to its schema, so none is dumped through marshmallow."""

from typing import Any
from wsgiref.types import StartResponse, WSGIEnvironment

import msgspec
from flask import Response

from sevens_service.games.requests import Outcome
from sevens_service.problems import Problem

to_json = msgspec.json.Encoder().encode


class CompleteResponse(Response):
    """A response whose headers are complete, so that Werkzeug need not copy and correct them."""

    default_mimetype = None

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Any:
        start_response(self.status, self.headers.to_wsgi_list())
        return [] if environ["REQUEST_METHOD"] == "HEAD" else self.response


def json_response(body: object, status: int = 200, *, replayed: bool = False) -> Response:
    """A successful response."""
    response = CompleteResponse([to_json(body)], status, content_type="application/json")
    if replayed:
        response.headers["Idempotent-Replayed"] = "true"
    return response


def game_response(outcome: Outcome) -> Response:
    """The caller's view of the game after its command."""
    return json_response(outcome.game.view(outcome.viewer), replayed=outcome.replayed)


def no_content() -> Response:
    """A success with no body."""
    response = Response(status=204)
    del response.headers["Content-Type"]
    return response


def problem_response(problem: Problem) -> Response:
    """An error, with the headers that its status calls for."""
    body = to_json(problem.view())
    response = Response(body, problem.status, content_type="application/problem+json")
    if problem.status == 401:
        response.headers["WWW-Authenticate"] = "Bearer"
    elif problem.status in (429, 503):
        response.headers["Retry-After"] = str(problem.retry_after)
    return response
