"""Turns whatever a request raised into `application/problem+json`."""

from wsgiref.types import WSGIEnvironment

from flask import Response, request
from werkzeug.exceptions import HTTPException, MethodNotAllowed, NotFound

from sevens_service.api.framework.middleware import note_for_log
from sevens_service.api.framework.responses import problem_response
from sevens_service.history.errors import ArchiveUnavailable
from sevens_service.problems import Problem
from sevens_service.scheduling import CallerGone
from sevens_service.storage import GameDamaged, GameTooNew, StoreFull, StoreUnavailable
from sevens_service.telemetry.logs import describe


def handle_error(error: Exception) -> Response:
    """Flask's error handler."""
    return error_response(error, request.environ)


def error_response(error: Exception, environ: WSGIEnvironment) -> Response:
    """The response for a refusal, a wrong route or method, a store's failure or a bug."""
    if isinstance(error, CallerGone):
        return Response(status=499)  # nginx's status for this. Only the log sees it.
    problem = as_problem(error)
    note_for_log(environ, **log_fields(error, problem))
    response = problem_response(problem)
    if isinstance(error, MethodNotAllowed):
        response.allow.update(sorted(error.valid_methods or ()))
    return response


def log_fields(error: Exception, problem: Problem) -> dict[str, str]:
    """What the log says of an error, which is then done with."""
    if problem.code == "internal_error":
        return {"code": problem.code, "error": describe(error)}
    # A traceback and its frames are a cycle. A flood of them would make long collections.
    error.__traceback__ = error.__context__ = None
    if isinstance(error, StoreUnavailable):
        # Redis quotes a command's arguments after this, when it does not know the command.
        return {"code": problem.code, "error": str(error).partition(", with args")[0]}
    return {"code": problem.code}


def as_problem(error: Exception) -> Problem:
    """The problem that a caller is shown for any exception."""
    match error:
        case Problem():
            return error
        case ArchiveUnavailable():
            detail = "The archive of results is not answering. Play goes on. Send this again later."
            return Problem("storage_unavailable", detail)
        case StoreUnavailable():
            return Problem(
                "storage_unavailable",
                "The store of games is not answering. A write may have been applied:"
                " send it again with the same Idempotency-Key.",
            )
        case StoreFull():
            detail = "The store of games is full, and nothing was written. Try again later."
            return Problem("storage_full", detail, retry_after=5)
        case GameDamaged():
            return Problem(
                "game_unreadable",
                "This game is damaged in storage."
                " It is left untouched, so a backup can restore it.",
            )
        case GameTooNew():
            return Problem(
                "game_unreadable",
                f"This game {error}: it is from a newer release, or damaged."
                " It is left untouched. Upgrade the server.",
            )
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
