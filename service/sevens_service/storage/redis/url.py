"""Reads a Redis URL: which kind of deployment it names, its addresses and its options."""

import re
from typing import Any, Literal, NamedTuple, TypeAlias
from urllib.parse import unquote, urlsplit

from redis import RedisError
from redis.asyncio import Connection
from redis.asyncio.connection import parse_url

from sevens_service.settings import StartupError

Address: TypeAlias = tuple[str, int]

_URL = re.compile(
    r"(?P<scheme>(?:(?:redis|valkey)(?P<tls>s?)(?:\+(?P<kind>cluster|sentinel))?|(?P<unix>unix)))://"
    r"(?P<user>[^/?#]*@)?(?P<hosts>[^/?#@]*)(?P<path>[^?#@]*)(?P<query>\?[^#@]*)?",
    re.IGNORECASE,
)
_SENTINEL_OPTIONS = ("sentinel_username", "sentinel_password")


class RedisUrl(NamedTuple):
    """A parsed URL."""

    kind: Literal["server", "cluster", "sentinel"]
    addresses: list[Address]
    """The server, a cluster's seeds or the sentinels. Empty for a Unix socket."""
    options: dict[str, Any]
    """The arguments of redis-py's connections, less the address."""
    service_name: str
    """The name that the sentinels know the primary by."""
    sentinel_login: dict[str, str]
    shown: str
    """The URL with no password and no options."""
    database: int


def read_url(url: str) -> RedisUrl:
    """Parse a URL. Raises `StartupError`, which never quotes it."""
    try:
        return _read(url)
    except (ValueError, TypeError, RedisError):
        raise StartupError(
            "The Redis URL must be like redis://:password@host:6379/0,"
            " redis+cluster://host:6379,host:6379 or redis+sentinel://host:26379,host:26379/name,"
            " or start with rediss://, valkey:// or unix://, with known options and a"
            " percent-encoded password."
        ) from None


def with_addresses(url: str, addresses: list[Address]) -> str:
    """The same URL, with these addresses in place of its own."""
    parts = _URL.fullmatch(url)
    assert parts
    hosts = ",".join(
        f"[{host}]:{port}" if ":" in host else f"{host}:{port}" for host, port in addresses
    )
    return url[: parts.start("hosts")] + hosts + url[parts.end("hosts") :]


def _read(url: str) -> RedisUrl:
    # An @ past the host does not match: the password was cut short there, and would be shown.
    if not (parts := _URL.fullmatch(url)):
        raise ValueError
    kind: Any = (parts["kind"] or "server").lower()
    path, name = parts["path"], ""
    if kind == "sentinel":
        name, slash, db = path.removeprefix("/").partition("/")
        path = slash + db
    scheme = "unix" if parts["unix"] else f"redis{parts['tls'].lower()}"
    plain_url = f"{scheme}://{parts['user'] or ''}{path}{parts['query'] or ''}"
    options: dict[str, Any] = dict(parse_url(plain_url))
    login = {
        key.removeprefix("sentinel_"): options.pop(key)
        for key in _SENTINEL_OPTIONS
        if key in options
    }

    default_port = 26379 if kind == "sentinel" else 6379
    hosts = [] if parts["unix"] else parts["hosts"].split(",")
    addresses = [_address(host, default_port) for host in hosts]
    if (
        ("path" not in options if parts["unix"] else path.strip("/") and "db" not in options)
        or (kind == "server" and len(addresses) > 1)
        or (not name if kind == "sentinel" else login)
    ):
        raise ValueError
    new_connection(options)  # It refuses an option that it does not know.
    shown = f"{parts['scheme']}://{parts['hosts']}{parts['path']}"
    return RedisUrl(kind, addresses, options, unquote(name), login, shown, options.get("db", 0))


def new_connection(options: dict[str, Any]) -> Connection:
    """One of redis-py's connections, which connects when it is first used."""
    arguments = dict(options)
    connection: Connection = arguments.pop("connection_class", Connection)(**arguments)
    return connection


def _address(text: str, default_port: int) -> Address:
    parts = urlsplit(f"//{text.strip()}")
    if not parts.hostname:
        raise ValueError
    return unquote(parts.hostname), parts.port or default_port
