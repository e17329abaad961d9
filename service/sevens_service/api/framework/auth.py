"""Who is calling: the API key, the token and the address of a request."""

import ipaddress
import re
from contextlib import suppress
from hashlib import sha256
from hmac import compare_digest
from wsgiref.types import WSGIEnvironment

from werkzeug.datastructures import Authorization

from sevens_service.lobby.creation import Creator
from sevens_service.problems import Problem
from sevens_service.settings import Settings

_TOKEN = re.compile("(host|seat[0-9])_[0-9a-f]{32}")
_WITH_PORT = re.compile(r"([^:]+):[0-9]+|\[(.+)\](?::[0-9]+)?")
"""An address as some proxies forward it: `192.0.2.7:51234` or `[2001:db8::7]:51234`."""


def read_token(environ: WSGIEnvironment) -> str | None:
    """The token in `X-Sevens-Token`, or else the bearer token.

    Any other `Authorization` is a wrong token, never a spectator, unless it is a proxy's password.
    """
    token: str | None = environ.get("HTTP_X_SEVENS_TOKEN")
    header = environ.get("HTTP_AUTHORIZATION")
    if token is None:
        if header is None:
            return None
        token = _bearer(header)
        if not token and _is_for_a_proxy(header):
            return None
    if not token:
        raise Problem(
            "invalid_token",
            "Write the header as `Authorization: Bearer <token>`, or `X-Sevens-Token: <token>`.",
        )
    return token


def _bearer(header: str) -> str:
    scheme, _, credential = header.partition(" ")
    return credential.strip() if scheme.lower() == "bearer" else ""


def _is_for_a_proxy(header: str) -> bool:
    """Whether an `Authorization` is a Basic name and password, and not a misplaced token."""
    login = Authorization.from_header(header) if header.isascii() else None
    if login is None or login.type != "basic" or not (login.username and login.password):
        return False
    return not _TOKEN.search(f"{login.username}:{login.password}")


def identify(environ: WSGIEnvironment, settings: Settings) -> Creator:
    """Whose API key a request has. It must be valid, unless the server has no keys.

    It may come as a bearer token, which is all that Prometheus can send. On a route that takes a
    game's token too, one of the two then needs its own header.
    """
    address = client_address(environ)
    if not settings.needs_api_key:
        return Creator(None, "", address)
    shown: str = environ.get("HTTP_X_API_KEY") or _bearer(environ.get("HTTP_AUTHORIZATION", ""))
    owners: list[tuple[str, str | None]] = [(key, None) for key in settings.api_keys]
    owners += [(key, app.name) for app in settings.apps for key in app.keys]
    # Digests have one length, and every key is compared, so the time taken tells nothing.
    digest = sha256(shown.encode()).digest()
    found = [app for key, app in owners if compare_digest(digest, sha256(key.encode()).digest())]
    if not found:
        raise Problem("invalid_api_key", "Send one of this server's API keys as `X-API-Key`.")
    return Creator(found[0], shown, address)


def identify_if_keyed(environ: WSGIEnvironment, settings: Settings) -> Creator:
    """The same, for a route that needs no key. A wrong one counts as none."""
    if "HTTP_X_API_KEY" in environ:
        with suppress(Problem):
            return identify(environ, settings)
    return Creator(None, "", client_address(environ))


def identify_app(environ: WSGIEnvironment, settings: Settings) -> Creator:
    """The same, for a route that only an app may use."""
    creator = identify(environ, settings)
    if not creator.app:
        code = "forbidden" if creator.api_key else "invalid_api_key"
        raise Problem(code, "This route needs the key of an app in SEVENS_APPS, as `X-API-Key`.")
    return creator


def stranger(environ: WSGIEnvironment, settings: Settings) -> str:
    """What tells callers with no credential apart, even behind a proxy that is not declared."""
    forwarded = "" if settings.trusted_proxies else environ.get("HTTP_X_FORWARDED_FOR", "")
    return f"{client_address(environ)} {forwarded}"


def client_address(environ: WSGIEnvironment) -> str:
    """The address that the rate limit counts by. For IPv6 it is the /64, which one client owns."""
    address: str = environ.get("REMOTE_ADDR", "")
    if ":" not in address:
        return address
    if with_port := _WITH_PORT.fullmatch(address):
        address = with_port[1] or with_port[2]
    with suppress(ValueError):
        if ":" in address:
            six = ipaddress.IPv6Address(address)
            return str(six.ipv4_mapped or ipaddress.IPv6Network((int(six), 64), strict=False))
    return address
