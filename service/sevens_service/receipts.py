"""What is remembered of a request that carried an idempotency key."""

from hashlib import blake2b

from sevens_service.codec import pack
from sevens_service.commands import Holding
from sevens_service.problems import Problem

_FINGERPRINT_BYTES = 4


def write_receipt(request: object, holding: Holding | None = None) -> bytes:
    """A fingerprint of the request, and which holder of which seat it got a token for."""
    fingerprint = blake2b(pack(request), digest_size=_FINGERPRINT_BYTES).digest()
    return fingerprint + bytes(holding) if holding else fingerprint


def read_receipt(receipt: bytes, request: object) -> Holding | None:
    """What the first request got. Refuses a request that is not a repeat of it."""
    if not receipt.startswith(write_receipt(request)):
        raise Problem(
            "idempotency_key_reused",
            "This Idempotency-Key was used for a different request. Make a new key for each.",
        )
    holding = receipt[_FINGERPRINT_BYTES:]
    return Holding(*holding) if holding else None
