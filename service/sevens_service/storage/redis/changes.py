"""The message that announces a commit on its game's channel."""

import msgspec

from sevens_service.storage.protocol import Change, Commit

MAX_ENTRIES = 100
"""A longer commit is announced with an empty message, as Redis drops a subscriber that lags."""

_encode = msgspec.msgpack.Encoder().encode
_decode = msgspec.msgpack.Decoder(tuple[int, bytes, list[bytes]]).decode


def encode_change(commit: Commit, database: int) -> bytes:
    """It names the database, since all the databases of a server share its channels."""
    if commit.before is None or len(commit.entries) > MAX_ENTRIES:
        return b""
    return _encode((database, commit.state, commit.entries))


def decode_change(message: bytes, database: int) -> Change | None:
    """The commit that a message announces, or None if it holds none for this database."""
    try:
        its_database, state, entries = _decode(message)
    except msgspec.DecodeError:
        return None
    return Change(state, entries) if its_database == database else None
