"""The fixed limits of the API. `docs/limits.md` lists them for users."""

from dataclasses import dataclass

BODY_BYTES = 256 * 1024
HEADER_BYTES = 64 * 1024
HEADERS = 100
SOCKET_MESSAGE_BYTES = 4 * 1024
CONNECTIONS = 20_000
"""For each worker."""

METADATA_PAIRS = 20
METADATA_BYTES = 2048
LABEL_LENGTH = 128
"""Of a `tag`, a `user_id`, a `queue` or a `leaderboard`."""
DEADLINE_SECONDS = 604_800
ABSENCE_SECONDS = 3600
SEAT_CHANGES = 200
"""For each token that sends them, and as many again for joins."""

KEY_LENGTH = 255
SECRET_KEY_MIN_LENGTH = 16
"""Where a repeat hands out tokens, a key that can be guessed would give them away."""

EVENTS_PER_PAGE = 1000
EVENTS_PER_MESSAGE = 100
"""On a socket, or in one write to a stream. It bounds what a slow reader holds."""
GAMES_PER_PAGE = 200
WAIT_SECONDS = 30
BATCH_MOVES = 500
BULK_GAMES = 500
SETUP_MOVES = 1000
"""More than any hand can have."""


@dataclass(frozen=True, slots=True)
class Timeouts:
    """The limits on time, in seconds. No setting changes them, but tests shorten them."""

    header: float = 30
    """For a client to send a request's headers."""
    idle: float = 75
    """Between requests. It outlasts the 60 s for which load balancers keep a connection."""
    body: float = 30
    """For a client to send a request's body."""
    send: float = 30
    """For a client to read any of a response that is waiting for it."""
    hello: float = 10
    """For a socket's first message."""
    ping: float = 20
    """A socket that is silent so long is pinged, and has half as long again to answer."""
    heartbeat: float = 10
    """Between the comments on a quiet stream."""
    outage: float = 3
    """How long a long poll waits for a store that is down, before it fails."""
    webhook: float = 15
    """For an app to answer a webhook."""
    batch_cpu: float = 5
    """The CPU time that one batch or bulk request may use."""
