"""The API's errors: one table of stable codes."""

from typing import NotRequired, TypedDict

CODES: dict[str, tuple[int, str]] = {
    "malformed_json": (400, "The body is not JSON"),
    "token_required": (401, "A token is required"),
    "invalid_token": (401, "The token is not valid"),
    "invalid_api_key": (401, "The API key is missing or wrong"),
    "forbidden": (403, "This token may not do that"),
    "game_not_found": (404, "No such game"),
    "not_found": (404, "Not found"),
    "method_not_allowed": (405, "Method not allowed"),
    "body_too_slow": (408, "The body took too long to arrive"),
    "stale_version": (409, "The game has moved on"),
    "game_finished": (409, "The game is finished"),
    "no_hand_in_play": (409, "No hand is in play"),
    "not_your_turn": (409, "Not your turn"),
    "card_not_held": (409, "The card is not in your hand"),
    "opening_card_required": (409, "The opening card comes first"),
    "card_not_playable": (409, "The card does not fit the layout"),
    "must_play": (409, "A playable card must be played"),
    "hand_in_play": (409, "A hand is in play"),
    "seats_open": (409, "Seats are still open"),
    "misdeal": (409, "Misdeal"),
    "seat_taken": (409, "The seat is taken"),
    "table_full": (409, "The table is full"),
    "too_many_changes": (409, "Too many seat changes"),
    "game_not_finished": (409, "The game is not finished"),
    "no_rematch": (409, "There is no rematch to decline"),
    "no_archive": (409, "The server keeps no results"),
    "idempotency_key_reused": (409, "The idempotency key was used for another request"),
    "body_too_large": (413, "The body is too large"),
    "invalid_request": (422, "The request is not valid"),
    "rate_limited": (429, "Rate limit reached"),
    "internal_error": (500, "Internal error"),
    "game_unreadable": (500, "The stored game cannot be read"),
    "storage_unavailable": (503, "Storage is unavailable"),
    "storage_full": (503, "Storage is full"),
    "too_many_waiters": (503, "Too many requests are waiting"),
}
"""Each code's HTTP status and title."""


class FieldError(TypedDict):
    field: str
    message: str


class ProblemView(TypedDict):
    title: str
    status: int
    code: str
    detail: str
    errors: NotRequired[list[FieldError]]


class Problem(Exception):
    """A refusal. `detail` tells a person what to do, and nothing about another seat's cards."""

    def __init__(
        self,
        code: str,
        detail: str,
        *,
        errors: list[FieldError] | None = None,
        retry_after: int = 1,
    ) -> None:
        super().__init__(detail)
        self.status, self.title = CODES[code]
        self.code = code
        self.detail = detail
        self.errors = errors
        self.retry_after = retry_after

    def view(self) -> ProblemView:
        """The body of an `application/problem+json` response."""
        view: ProblemView = {
            "title": self.title,
            "status": self.status,
            "code": self.code,
            "detail": self.detail,
        }
        if self.errors:
            view["errors"] = self.errors
        return view


def invalid(field: str, message: str) -> Problem:
    """The refusal of one field's value."""
    return Problem(
        "invalid_request", f"{field}: {message}", errors=[{"field": field, "message": message}]
    )


def invalid_token() -> Problem:
    """The error for a token that is wrong, or has been revoked."""
    return Problem(
        "invalid_token",
        "This token is not for this game, or its seat has changed hands."
        " Send a current token, or none to watch.",
    )


def game_not_found() -> Problem:
    """The error for an id that never existed, a deleted game and an expired one."""
    return Problem(
        "game_not_found", "There is no such game. Check the id; it may be deleted or expired."
    )
