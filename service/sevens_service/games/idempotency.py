"""Idempotency: recognising a repeated request by its key.

A receipt is stored under each key. It holds a digest of the request, to tell a repeat from a
reuse of the key, and the seat that the request was granted, if any.
"""

from collections.abc import Mapping
from hashlib import blake2b

import msgspec

from sevens_service.games.tokens import SeatGrant
from sevens_service.problems import Problem

_DIGEST_BYTES = 4

_pack = msgspec.msgpack.Encoder().encode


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
