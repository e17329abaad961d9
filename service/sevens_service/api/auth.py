"""Who is calling: the API key, the token and the address of a request."""

import ipaddress
from contextlib import suppress
from hashlib import sha256
from hmac import compare_digest
from wsgiref.types import WSGIEnvironment

from sevens_service.games.creation import Creator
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


def identify(environ: WSGIEnvironment, settings: Settings) -> Creator:
    """Whose API key a request has. It must be valid, unless the server has no keys."""
    address = client_address(environ)
    if not settings.api_keys and not settings.apps:
        return Creator(None, "", address)
    shown: str = environ.get("HTTP_X_API_KEY", "")
    owners: list[tuple[str, str | None]] = [(key, None) for key in settings.api_keys]
    owners += [(key, app.name) for app in settings.apps for key in app.keys]
    # Digests have one length, and every key is compared, so the time taken tells nothing.
    digest = sha256(shown.encode()).digest()
    found = [app for key, app in owners if compare_digest(digest, sha256(key.encode()).digest())]
    if not found:
        raise Problem("invalid_api_key", "Send one of this server's API keys as `X-API-Key`.")
    return Creator(found[0], shown, address)


def identify_app(environ: WSGIEnvironment, settings: Settings) -> Creator:
    """The same, for a route that only an app may use."""
    creator = identify(environ, settings)
    if not creator.app:
        code = "forbidden" if creator.api_key else "invalid_api_key"
        raise Problem(code, "This route needs the key of an app in SEVENS_APPS, as `X-API-Key`.")
    return creator


def client_address(environ: WSGIEnvironment) -> str:
    """The address that the rate limit counts by. For IPv6 it is the /64, which one client owns."""
    address: str = environ.get("REMOTE_ADDR", "")
    with suppress(ValueError):
        if ":" in address:
            six = ipaddress.IPv6Address(address)
            return str(six.ipv4_mapped or ipaddress.IPv6Network((int(six), 64), strict=False))
    return address
