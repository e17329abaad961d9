"""Game ids, tokens and the digests of idempotency keys.

No token is stored. Each is a MAC, under the game's secret, of a seat and its generation, so
moving a seat to its next generation revokes it. Stored games depend on these derivations.
"""

import re
import secrets
import string
from hashlib import blake2b

_DIGITS = string.digits + string.ascii_letters
_ID_LENGTH = 22
GAME_ID = re.compile(f"[0-9A-Za-z]{{{_ID_LENGTH}}}")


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


def host_token(secret: bytes) -> str:
    """The host's token, which never changes."""
    return f"host_{derive(secret, 'host').hex()}"


def seat_token(secret: bytes, seat: int, generation: int) -> str:
    """The token of one holder of a seat."""
    return f"seat{seat}_{derive(secret, f'seat:{seat}:{generation}').hex()}"


def seat_named_by(token: str) -> int | None:
    """The seat that a token claims to be for. The claim is still to be checked."""
    return _SEATS_BY_PREFIX.get(token[:6])


_SEATS_BY_PREFIX = {f"seat{seat}_": seat for seat in range(10)}


def key_digest(owner: str, key: str, size: int = 8) -> bytes:
    """What is kept of an idempotency key. Its owner is a token or an API key, or is empty."""
    return derive(b"", f"{owner}\n{key}", size)
