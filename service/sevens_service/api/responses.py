"""Answers, as JSON. Tests hold each to its schema, so none is dumped through marshmallow."""

from typing import Any
from wsgiref.types import StartResponse, WSGIEnvironment

import msgspec
from flask import Response

from sevens_service.problems import Problem

to_json = msgspec.json.Encoder().encode


class JsonResponse(Response):
    """One whose headers are complete, so that Werkzeug need not copy and correct them."""

    automatically_set_content_length = False  # The server does.

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Any:
        start_response(self.status, self.headers.to_wsgi_list())
        return [] if environ["REQUEST_METHOD"] == "HEAD" else self.response


def answer(body: object, status: int = 200, *, replayed: bool = False) -> Response:
    """A successful answer."""
    response = JsonResponse(to_json(body), status, content_type="application/json")
    if replayed:
        response.headers["Idempotent-Replayed"] = "true"
    return response


def no_content() -> Response:
    """A success with nothing to say."""
    response = Response(status=204)
    del response.headers["Content-Type"]
    return response


def refusal(problem: Problem) -> Response:
    """An error, with the headers that its status calls for."""
    body = to_json(problem.view())
    response = Response(body, problem.status, content_type="application/problem+json")
    if problem.status == 401:
        response.headers["WWW-Authenticate"] = "Bearer"
    elif problem.status in (429, 503):
        response.headers["Retry-After"] = str(problem.retry_after)
    return response
