"""Turns whatever a request raised into `application/problem+json`."""

from flask import Response, request
from werkzeug.exceptions import HTTPException, MethodNotAllowed, NotFound

from sevens_service.api.middleware import note_for_log
from sevens_service.api.responses import refusal
from sevens_service.logs import describe
from sevens_service.problems import Problem


def handle_error(error: Exception) -> Response:
    """The answer for a refusal, a wrong route or method, or a fault of our own."""
    problem = _as_problem(error)
    note_for_log(request.environ, code=problem.code)
    if problem.code == "internal_error":
        note_for_log(request.environ, error=describe(error))
    elif problem.code == "storage_unavailable" and (cause := problem.__cause__):
        # Redis quotes a command's arguments after this, when it does not know the command.
        note_for_log(request.environ, error=str(cause).partition(", with args")[0])
    response = refusal(problem)
    if isinstance(error, MethodNotAllowed):
        response.allow.update(sorted(error.valid_methods or ()))
    return response


def _as_problem(error: Exception) -> Problem:
    match error:
        case Problem():
            return error
        case NotFound():
            return Problem("not_found", "There is no such route. /docs lists them all.")
        case MethodNotAllowed(valid_methods=methods):
            allowed = " or ".join(sorted(set(methods or ()) - {"HEAD", "OPTIONS"}))
            return Problem("method_not_allowed", f"Use {allowed} on this route.")
        case HTTPException(code=int(status)) if status < 500:
            return Problem("invalid_request", f"{error.name}. Check the request's headers.")
    return Problem(
        "internal_error", "The server met a fault of its own. Report the X-Request-ID header."
    )
