"""A request as a route sees it: parsed, validated, and with the service at hand."""

import ipaddress
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256
from hmac import compare_digest
from typing import Any
from wsgiref.types import WSGIEnvironment

from sevens_service.commands import Command
from sevens_service.game import Game
from sevens_service.problems import Problem
from sevens_service.settings import Settings
from sevens_service.transact import Outcome, Request
from sevens_service.wiring import Service


@dataclass(slots=True)
class Call:
    """One request to one operation."""

    service: Service
    environ: WSGIEnvironment
    api_key: str
    token: str | None
    key: str | None
    query: dict[str, Any]
    body: dict[str, Any]

    def transact(self, game_id: str, command: Command) -> Outcome:
        """Give a game a command, with this caller's token, expected version and key."""
        expected_version = self.body.get("expected_version")
        request = Request(game_id, self.token, command, expected_version, self.key)
        return self.service.games.transact(request)

    def wait(self, seen: Outcome, until: Callable[[Game], bool]) -> Outcome:
        """Hold the answer for up to `?wait=` seconds, until something is true of the game."""
        if seconds := self.query.get("wait"):
            look = Request(seen.game.id, self.token)
            return self.service.waiting_room.hold(look, seen, until, seconds)
        return seen

    def address(self) -> str:
        """The client's address. One IPv6 client has a whole /64 of them."""
        address: str = self.environ.get("REMOTE_ADDR", "")
        with suppress(ValueError):
            if ":" in address:
                six = ipaddress.IPv6Address(address)
                return str(six.ipv4_mapped or ipaddress.IPv6Network((int(six), 64), strict=False))
        return address


def check_api_key(environ: WSGIEnvironment, settings: Settings) -> str:
    """The caller's API key, or nothing on a server that wants none."""
    if not settings.api_keys:
        return ""
    shown: str = environ.get("HTTP_X_API_KEY", "")
    # Digests have one length, and every key is compared, so the time taken tells nothing.
    digest = sha256(shown.encode()).digest()
    if not sum(compare_digest(digest, sha256(key.encode()).digest()) for key in settings.api_keys):
        raise Problem("invalid_api_key", "Send one of this server's API keys as `X-API-Key`.")
    return shown
