"""Checks on what a caller configures, for mistakes that would otherwise fail obscurely."""

import re
from contextlib import suppress
from uuid import uuid4

import httpx

from sevens_client.generated.shapes import Seat

_FITS_A_HEADER = re.compile(r"[!-~]([ -~]*[!-~])?")
_UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)


def server_url(url: str) -> str:
    """The address with no slash at its end. Raises `ValueError` unless it is a web address."""
    with suppress(httpx.InvalidURL):
        parsed = httpx.URL(url)
        is_web = parsed.scheme in ("http", "https") and parsed.host and (parsed.port or 0) < 2**16
        if is_web and not parsed.query and not parsed.fragment:
            return url.rstrip("/")
    raise ValueError("The server's URL must look like http://127.0.0.1:8000.")


def secret(what: str, value: str | None) -> str | None:
    """A token or a key, checked here because httpx would quote a bad one in its error."""
    if value is not None and not _FITS_A_HEADER.fullmatch(value):
        raise ValueError(f"The {what} must be printable ASCII, with no space or newline around it.")
    return value


def key_or_new(key: object) -> str:
    """The caller's own idempotency key, which may be a number or a UUID, or else a random one."""
    return secret("idempotency key", None if key is None else str(key)) or str(uuid4())


def key_for_part(key: str, part: int) -> str:
    """The key for one of the requests that a call is split into.

    A UUID stays one, since a server ties other keys to the caller's address, which can change.
    """
    if _UUID.fullmatch(key) and part:
        return f"{key[:-7]}{int(key[-7:], 16) ^ part:07x}"
    return f"{key}-{part}" if part else key


def is_pass(move: str) -> bool:
    """Whether a move, as a bot or a person gives it, is a pass."""
    return move.strip().lower() == "pass"


def is_empty(seat: Seat) -> bool:
    """Whether a seat holds up the deal: it is open, or reserved for someone who has not come."""
    return seat["open"] or seat.get("reserved", False)
