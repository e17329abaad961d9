"""Game ids, tokens and the digests of idempotency keys.

No token is stored. A seat's is a MAC, under the game's secret, of the seat and its holder's number,
so giving the seat a new holder revokes it. Stored games depend on these derivations.
"""

import re
import secrets
import string
from functools import lru_cache
from hashlib import blake2b
from typing import NamedTuple

_DIGITS = string.digits + string.ascii_letters
_ID_LENGTH = 22
is_game_id = re.compile(f"[0-9A-Za-z]{{{_ID_LENGTH}}}").fullmatch

FIRST_HOLDER = 0
"""The holder of each seat of a new game. The game's own secret makes those tokens unique."""
_RANDOM_HOLDERS = 2**63
"""The lowest random holder. Format 1 counted its holders up from 0."""


class SeatGrant(NamedTuple):
    """A seat, and the holder that it was granted to. Together they identify one token."""

    seat: int
    holder: int


def derive(secret: bytes, purpose: str, size: int = 16) -> bytes:
    """Bytes that only a holder of the secret can compute: keyed BLAKE2b is a MAC."""
    return blake2b(purpose.encode(), key=secret, digest_size=size).digest()


def new_secret() -> bytes:
    """128 bits from the operating system."""
    return secrets.token_bytes(16)


def game_id(bits: bytes) -> str:
    """128 bits in letters and digits alone, which are safe in a path, a key and a shell."""
    number, digits = int.from_bytes(bits), []
    for _ in range(_ID_LENGTH):
        number, digit = divmod(number, len(_DIGITS))
        digits.append(_DIGITS[digit])
    return "".join(digits)


@lru_cache(maxsize=4096)
def host_token(secret: bytes) -> str:
    """The host's token, which never changes."""
    return f"host_{derive(secret, 'host').hex()}"


@lru_cache(maxsize=4096)
def seat_token(secret: bytes, grant: SeatGrant) -> str:
    """The token of one holder of a seat."""
    seat, holder = grant
    return f"seat{seat}_{derive(secret, f'seat:{seat}:{holder}').hex()}"


def new_holder() -> int:
    """A random number for a seat's next holder.

    A counter would not do: a store that lost its last writes would issue one token twice.
    """
    return _RANDOM_HOLDERS + secrets.randbits(63)


def holder_in_rematch(holder: int) -> int:
    """A holder's number in the game's rematch. Format 1 started its counters again there."""
    return holder if holder >= _RANDOM_HOLDERS else FIRST_HOLDER


def seat_named_by(token: str) -> int | None:
    """The seat that a token claims to be for. The claim is still to be checked."""
    return _SEATS_BY_PREFIX.get(token[:6])


_SEATS_BY_PREFIX = {f"seat{seat}_": seat for seat in range(10)}


def key_digest(owner: str, key: str, size: int = 8) -> bytes:
    """The stored digest of an idempotency key. Its owner is a token or an API key, or is empty."""
    return derive(b"", f"{owner}\n{key}", size)


@lru_cache(maxsize=4096)
def user_key(app: str, user_id: str) -> str:
    """What the archive knows one app's user by, and all that an erasure keeps of them."""
    return derive(b"", f"user {app} {user_id}").hex()
