"""Who is calling: the API key, the token and the address of a request."""

import ipaddress
from contextlib import suppress
from hashlib import sha256
from hmac import compare_digest
from wsgiref.types import WSGIEnvironment

from sevens_service.problems import Problem
from sevens_service.settings import Settings


def read_token(environ: WSGIEnvironment) -> str | None:
    """The bearer token. Any other `Authorization` is a wrong token, never a spectator."""
    header = environ.get("HTTP_AUTHORIZATION")
    if header is None:
        return None
    scheme, _, token = header.partition(" ")
    if scheme.lower() != "bearer" or not token:
        raise Problem("invalid_token", "Write the header as `Authorization: Bearer <token>`.")
    return str(token.strip())


def check_api_key(environ: WSGIEnvironment, settings: Settings) -> str:
    """The caller's API key, which must be valid. Empty on a server that has no keys."""
    if not settings.api_keys:
        return ""
    shown: str = environ.get("HTTP_X_API_KEY", "")
    # Digests have one length, and every key is compared, so the time taken tells nothing.
    digest = sha256(shown.encode()).digest()
    if not sum(compare_digest(digest, sha256(key.encode()).digest()) for key in settings.api_keys):
        raise Problem("invalid_api_key", "Send one of this server's API keys as `X-API-Key`.")
    return shown


def client_address(environ: WSGIEnvironment) -> str:
    """The address that the rate limit counts by. For IPv6 it is the /64, which one client owns."""
    address: str = environ.get("REMOTE_ADDR", "")
    with suppress(ValueError):
        if ":" in address:
            six = ipaddress.IPv6Address(address)
            return str(six.ipv4_mapped or ipaddress.IPv6Network((int(six), 64), strict=False))
    return address
