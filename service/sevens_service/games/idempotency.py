"""Idempotency: recognising a repeated request by its key.

A receipt is stored under each key. It holds a digest of the request, to tell a repeat from a
reuse of the key, and the seat that the request was granted, if any.
"""

import re
from collections.abc import Mapping
from hashlib import blake2b

import msgspec

from sevens_service.games.tokens import SeatGrant
from sevens_service.problems import Problem

_DIGEST_BYTES = 4
_RANDOM_UUID = re.compile(
    "[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}", re.IGNORECASE
)

_pack = msgspec.msgpack.Encoder().encode


def key_of(text: str, stranger: str | None = None) -> str:
    """An idempotency key as a caller wrote it, with or without quotes.

    `stranger` is the address of a caller with no credential. Two strangers may choose the same
    key, so unless it is a random UUID, each address has its own.
    """
    key = text[1:-1] if len(text) > 2 and text[0] == text[-1] == '"' else text
    # No header can hold a newline, so nobody can send another address's key.
    return key if stranger is None or _RANDOM_UUID.fullmatch(key) else f"{key}\nfrom {stranger}"


def identity_of(changed: Mapping[str, object], **released: object) -> list[object]:
    """What a digest covers of a set of options, given those that differ from their defaults.

    `released` has the first release's options and defaults, which its digests list by position.
    A later option counts only where it is set, so adding one changes no earlier digest.
    """
    listed = [changed.get(name, default) for name, default in released.items()]
    later = {name: changed[name] for name in sorted(changed) if name not in released}
    return [*listed, later] if later else listed


def write_receipt(identity: object, grant: SeatGrant | None = None) -> bytes:
    """The receipt for a request that succeeded."""
    digest = blake2b(_pack(identity), digest_size=_DIGEST_BYTES).digest()
    return digest + bytes([grant.seat]) + grant.holder.to_bytes(8) if grant else digest


def read_receipt(receipt: bytes, identity: object) -> SeatGrant | None:
    """The seat that the first request was granted. Refuses a request that is not a repeat."""
    if not receipt.startswith(write_receipt(identity)):
        raise Problem(
            "idempotency_key_reused",
            "This Idempotency-Key was used for a different request. Make a new key for each.",
        )
    grant = receipt[_DIGEST_BYTES:]
    return SeatGrant(grant[0], int.from_bytes(grant[1:])) if grant else None
