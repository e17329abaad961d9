"""Export format 1: JSON Lines, with bytes in base64. It is stored data.

A header, erasures, results, games, the results that arrived meanwhile, registers, and an end.
"""

import codecs
from collections.abc import Iterator
from functools import partial
from typing import Annotated, BinaryIO, TypeAlias

import msgspec

from sevens_engine.events import Millis
from sevens_service.history.entries import Entry
from sevens_service.storage.transfer import Receipts

FORMAT = 1
LINE_BYTES = 64 * 2**20
"""Many times the longest game's."""
HEADER_BYTES = 2**20

Time: TypeAlias = Annotated[Millis, msgspec.Meta(ge=0, le=10**15)]


class TransferError(Exception):
    """Why an export or an import has stopped, in one line that holds no password."""


class _Line(msgspec.Struct, forbid_unknown_fields=True, gc=False):
    pass


class Header(_Line, tag="sevens-export"):
    """The first line."""

    format: int
    exported_at: Time
    last_served_at: Time
    """The last time at which players could move. No clock runs out on them after it."""
    first_results: dict[str, tuple[str, Millis]]
    """The identity of each app's first result, by which another archive is refused at once."""


class ErasureLine(_Line, tag="erasure"):
    """When a user was last erased."""

    app: Annotated[str, msgspec.Meta(pattern=r"^\S+\Z")]
    user_key: Annotated[str, msgspec.Meta(pattern=r"^[0-9a-f]{32}\Z")]
    erased_at: Time


class ResultLine(_Line, tag="result"):
    """One finished game in the archive. Each app's come in the order of `seq`."""

    entry: Entry


class GameLine(_Line, tag="game"):
    """One game, in the stored format that it had. Its timers and lists follow from its state."""

    id: Annotated[str, msgspec.Meta(pattern=r"^[0-9A-Za-z]{22}\Z")]
    expires_at: Time
    state: bytes
    log: list[bytes]
    receipts: Receipts
    webhooks: list[str] = []
    """The types of those that are still to be delivered."""


class RegisterLine(_Line, tag="register"):
    """A quick match's next table, a caller's seat in one, or a pause in an app's webhooks."""

    name: str
    value: str
    expires_at: Time


class End(_Line, tag="end"):
    """The last line, which shows that the file is whole."""

    lines: int
    """How many come before it."""


Line: TypeAlias = ErasureLine | ResultLine | GameLine | RegisterLine

encode_lines = msgspec.json.Encoder().encode_lines
_decode_line = msgspec.json.Decoder(Line | End).decode


class _AnyHeader(msgspec.Struct):
    """What the first line has in every format."""

    type: str
    format: int


def format_of(first_line: bytes) -> int | None:
    """The format of the export that starts with this line. None if it is no export."""
    try:
        header = msgspec.json.decode(first_line.removeprefix(codecs.BOM_UTF8), type=_AnyHeader)
    except ValueError:
        return None
    return header.format if header.type == Header.__struct_config__.tag else None


class Reader:
    """Reads an export a line at a time. Whatever is wrong with it raises `TransferError`."""

    def __init__(self, file: BinaryIO) -> None:
        self.line_number = 1
        self.bytes_read = 0
        self._file = file
        self.header = _header_in(file.readline(HEADER_BYTES))

    def __iter__(self) -> Iterator[Line]:
        """The lines between the header and the end."""
        count, has_ended = 1, False
        for text in iter(partial(self._file.readline, LINE_BYTES), b""):
            self.line_number += 1
            self.bytes_read += len(text)
            if text.isspace():
                continue
            if has_ended:
                raise self.error("follows the end of the export. Import one file at a time")
            if not isinstance(line := self._decode(text), End):
                count += 1
                yield line
            elif line.lines != count:
                raise self.error(f"ends an export of {line.lines} lines, but follows {count}")
            else:
                has_ended = True
        if not has_ended:
            raise TransferError(f"The file is cut short after line {self.line_number}.")

    def error(self, complaint: str) -> TransferError:
        """An error about the latest line."""
        return TransferError(f"Line {self.line_number} {complaint}.")

    def _decode(self, text: bytes) -> Line | End:
        try:
            line: Line | End = _decode_line(text)
        except (ValueError, RecursionError) as error:
            if text.endswith(b"\n") or isinstance(error, msgspec.ValidationError):
                raise self.error(f"is damaged: {error!s:.200}") from None
            if len(text) == LINE_BYTES:
                raise self.error(f"is longer than {LINE_BYTES // 2**20} MiB") from None
            raise TransferError(f"The file is cut short in line {self.line_number}.") from None
        return line


def _header_in(line: bytes) -> Header:
    if not (number := format_of(line)):
        raise TransferError(_why_no_export(line))
    if number > FORMAT:
        raise TransferError(
            f"The file is in format {number}, and this release reads up to {FORMAT}. Upgrade it."
        )
    try:
        return msgspec.json.decode(line.removeprefix(codecs.BOM_UTF8), type=Header)
    except ValueError as error:
        raise TransferError(f"Line 1 is damaged: {error!s:.200}.") from None


def _why_no_export(line: bytes) -> str:
    if not line:
        return "The file is empty."
    if line.startswith(b"\x1f\x8b"):
        return "The file is compressed. Run: gunzip -c FILE | sevens import -"
    if line.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "The file is in UTF-16, as PowerShell's > saves it. Save it as UTF-8."
    if line.startswith(b'{"type":"sevens-export"') and not line.endswith(b"\n"):
        return "The file is cut short in line 1."
    return "The file is not one that `sevens export` wrote: line 1 is not its header."
