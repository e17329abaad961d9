"""Reads records from a file, one or one a line, in any encoding that editors and shells save."""

import io
import json
from collections import Counter
from collections.abc import Iterator
from itertools import chain
from typing import IO, Any, NamedTuple

from sevens_engine import BadRecord

LIMIT_MIB = 4
"""For one record: several times the longest match, indented."""
_LIMIT = LIMIT_MIB << 20
_TOO_LARGE = f"over {LIMIT_MIB} MiB, which is too large for a record."


class Source(NamedTuple):
    """Where a record is. It has a line only in a file of several."""

    file: str
    line: int | None = None

    def __str__(self) -> str:
        return self.file if self.line is None else f"{self.file}:{self.line}"


def read_texts(file: IO[bytes]) -> Iterator[tuple[int | None, str]]:
    """The text of each record in a file, with its line's number if the file is JSON Lines.

    Only one record is in memory at a time. Raises `BadRecord` if no more can be read.
    """
    lines, whole = _lines(file), io.StringIO()
    first: list[tuple[int, str]] = []
    for number, line in lines:
        if len(first) < 2 and line.strip():
            first.append((number, line))
            if len(first) == 2 and _are_json_lines(first[0][1], line):
                yield from ((n, text) for n, text in chain(first, lines) if text.strip())
                return
        whole.write(line)
        if whole.tell() > _LIMIT:
            raise BadRecord(f"It is {_TOO_LARGE}")
    yield None, whole.getvalue()


def parse_record(text: str, source: Source) -> Any:
    """The JSON object in a text. Raises `BadRecord`, with the cause."""
    try:
        record = json.loads(
            text if source.line is None else text.rstrip(),
            object_pairs_hook=_reject_duplicate_keys,
            parse_int=_bounded_int,
            parse_float=_int_if_whole,
        )
    except json.JSONDecodeError as error:
        raise BadRecord(_why_not_json(error, source.line or error.lineno)) from None
    except RecursionError:
        raise BadRecord("It is nested too deeply to be a record.") from None
    _check_kind(record)
    return record


def _lines(file: IO[bytes]) -> Iterator[tuple[int, str]]:
    """The numbered lines of UTF-8, -16 or -32, with or without a byte-order mark."""
    start = file.read(4)
    stream = io.BufferedReader(_Rejoined(start, file))
    text = io.TextIOWrapper(stream, json.detect_encoding(start), "surrogatepass")
    try:
        for number, line in enumerate(iter(lambda: text.readline(_LIMIT + 1), ""), start=1):
            if len(line) > _LIMIT:
                raise BadRecord(f"Line {number} is {_TOO_LARGE}")
            yield number, line.removeprefix("\ufeff")  # Files that were joined each bring one.
    except UnicodeDecodeError as error:
        if error.reason.startswith(("unexpected end", "truncated")):
            raise BadRecord("It is cut off in the middle of a character. Save it again.") from None
        raise BadRecord("It is not text in UTF-8 or UTF-16. Save it as UTF-8.") from None


class _Rejoined(io.RawIOBase):
    """A file with its first bytes put back, since a pipe cannot seek."""

    def __init__(self, start: bytes, rest: IO[bytes]) -> None:
        self._start, self._rest = start, rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        chunk, self._start = self._start or self._rest.read(len(buffer)), b""
        buffer[: len(chunk)] = chunk
        return len(chunk)


def _are_json_lines(first: str, second: str) -> bool:
    """Whether a file that starts so has a record a line. Either of the two may be damaged."""
    first, second = first.strip(), second.strip()
    if first.startswith("[") or first.endswith(("[", ",", ":")) or second.startswith((",", "}")):
        return False  # One value goes on from the first line to the second.
    return any(line.startswith("{") and line.endswith("}") for line in (first, second))


def _why_not_json(error: json.JSONDecodeError, line: int) -> str:
    text = error.doc.strip()
    if not text:
        return "It is empty."
    # A cut leaves at most a part of one word, number or string after the last thing understood.
    rest = error.doc[error.pos :].strip()
    if text.startswith("{") and error.msg != "Extra data" and not set(rest) & set("]}\n"):
        return f"It is cut off at line {line}, before the record ends. Save it again."
    fault = (
        f"It is not JSON. At line {line}, column {error.colno}: {error.msg.removesuffix(' at')}."
    )
    if error.msg == "Extra data" and rest.startswith("{"):
        return f"{fault} Give each record a line of its own, as `jq -c .` does."
    return fault


def _check_kind(record: object) -> None:
    """Name the things that are most often saved in a record's place."""
    if isinstance(record, list) and record:
        raise BadRecord("It is a list. Give each record a line of its own, as `jq -c .[]` does.")
    if not isinstance(record, dict):
        raise BadRecord("It is not a record, which is one JSON object.")
    if "format" not in record and "detail" in record:
        raise BadRecord(f"It is a server's error, not a record: {record['detail']!s:.200}")
    if "format" not in record and "layout" in record:
        raise BadRecord("It is a view of a game. Its record is at /v1/games/{game_id}/record.")


def _reject_duplicate_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """JSON parsers disagree on which value of a repeated key wins, so refuse the object."""
    fields = dict(pairs)
    if len(fields) < len(pairs):
        [(repeated, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise BadRecord(f"It gives `{repeated:.40}` twice in one object.")
    return fields


def _bounded_int(digits: str) -> int:
    if len(digits) > 128:
        raise BadRecord(f"It holds a number of {len(digits)} digits, which no record does.")
    return int(digits)


def _int_if_whole(text: str) -> int | float:
    """Read 1.0 as 1, since JSON does not tell them apart and some tools write it so."""
    number = float(text)
    return int(number) if number.is_integer() else number
