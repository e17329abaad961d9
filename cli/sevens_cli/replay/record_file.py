"""Reads records from a file, however they were joined, in any encoding that editors save."""

import io
import json
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain
from typing import Any, NamedTuple

from sevens_engine import BadRecord

RECORD_MIB = 4
"""Several times the longest match, indented."""
TEXT_MIB = 64
"""For what is parsed at once: a line of JSON Lines, or else the whole file."""

_GAP = re.compile(r"[\s\ufeff]*")  # Files that were joined each bring a byte-order mark.
_TOO_LARGE = f"over {RECORD_MIB} MiB, which is too large for a record."
_TOO_LONG = f"over {TEXT_MIB} MiB. Give each record a line of its own, as `jq -c` does."


class Source(NamedTuple):
    """Where a record is: its line in a file of lines, and its place among several in one text."""

    file: str
    line: int | None = None
    place: int | None = None

    def __str__(self) -> str:
        return self.file + f":{self.line}" * bool(self.line) + f"#{self.place}" * bool(self.place)


def read_records(file: Any, name: str) -> Iterator[tuple[Source, dict[str, Any] | BadRecord]]:
    """Each record in a binary file, or why it is none. Raises `BadRecord` if it cannot go on."""
    for line, text in _texts(_lines(file)):
        values = list(_values(text, line))
        items = [item for value in values for item in _items(value)]
        for place, item in enumerate(items, start=1):
            yield Source(name, line, place if len(items) > 1 else None), _checked(item)


def _lines(file: Any) -> Iterator[tuple[int, str]]:
    """The numbered lines of UTF-8, -16 or -32, with or without a byte-order mark."""
    stream = io.BufferedReader(file)
    text = io.TextIOWrapper(stream, json.detect_encoding(stream.peek(4)[:4]), "surrogatepass")
    try:
        for number, line in enumerate(iter(lambda: text.readline(TEXT_MIB + 1 << 20), ""), start=1):
            yield number, line.removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        if error.reason.startswith(("unexpected end", "truncated")):
            raise BadRecord("It is cut off in the middle of a character. Save it again.") from None
        raise BadRecord("It is not text in UTF-8 or UTF-16. Save it as UTF-8.") from None
    finally:
        if not stream.closed:  # The file is its opener's to close.
            text.detach().detach()


def _texts(lines: Iterator[tuple[int, str]]) -> Iterator[tuple[int | None, str]]:
    """Each line of JSON Lines with its number, or else the whole file with none."""
    start: list[tuple[int, str]] = []
    filled: list[str] = []
    for number, line in lines:
        filled += [line] * bool(line.strip())
        start.append((number, line))
        if len(filled) == 2 or len(start) > 1000:
            break
    by_line = len(filled) == 2 and _are_json_lines(*filled)
    first, text = None, io.StringIO()
    for number, line in chain(start, lines):
        # An indented record among lines is one text.
        if by_line and line.strip() and not (first and line.startswith((" ", "\t", "}", "]"))):
            if first:
                yield first, text.getvalue().rstrip()
            first, text = number, io.StringIO()
        text.write(line)
        if text.tell() > TEXT_MIB << 20:
            raise BadRecord(f"{f'Line {first}' if first else 'It'} is {_TOO_LONG}")
    yield first, text.getvalue().rstrip() if by_line else text.getvalue()


def _values(text: str, line: int | None) -> Iterator[Any]:
    """The JSON values in a text, and last a `BadRecord` if the rest cannot be read."""
    decoder = json.JSONDecoder(
        object_pairs_hook=_reject_duplicate_keys, parse_int=_bounded_int, parse_float=_int_if_whole
    )
    too_large = BadRecord(f"{f'Line {line}' if line else 'It'} is {_TOO_LARGE}")
    end = 0
    while not end or not _GAP.fullmatch(text, end):
        start = _GAP.match(text, end).end()  # type: ignore[union-attr]
        try:
            if not text.startswith(("{", "["), start):
                if len(text) - end > RECORD_MIB << 20:
                    raise too_large
                raise json.JSONDecodeError("Expecting value", text, start)
            value, stop = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            value, stop = BadRecord(_why_not_json(error, start, line or 1)), 0
        except RecursionError:
            value, stop = BadRecord("It is nested too deeply to be a record."), 0
        except BadRecord as error:
            value, stop = error, 0
        yield too_large if stop - end > RECORD_MIB << 20 and _items(value) == [value] else value
        if not (end := stop):
            return


def _items(value: Any) -> list[Any]:
    """The records in a list or in an answer of /v1/bulk/records, or else the value itself."""
    items = value.get("results") if isinstance(value, dict) and "format" not in value else value
    if not isinstance(items, list) or not items:
        return [value]
    return [
        item["record"] or item.get("error") if isinstance(item, dict) and "record" in item else item
        for item in items
    ]


def _are_json_lines(first: str, second: str) -> bool:
    """Whether a file that starts so has a record a line. Either of the two may be damaged."""
    first, second = first.strip(), second.strip()
    if first.startswith("[") or first.endswith(("[", ",", ":")) or second.startswith((",", "}")):
        return False  # One value goes on from the first line to the second.
    return any(line.startswith("{") and line.endswith("}") for line in (first, second))


def _why_not_json(error: json.JSONDecodeError, start: int, first_line: int) -> str:
    text, line = error.doc[start:], first_line + error.lineno - 1
    if not text:
        return "It is empty."
    # A cut leaves at most a part of one word, number or string after the last thing understood.
    rest = error.doc[error.pos :].strip()
    if text.startswith(("{", "[")) and not set(rest) & set("]}\n"):
        return f"It is cut off at line {line}, before the record ends. Save it again."
    return f"It is not JSON. At line {line}, column {error.colno}: {error.msg.removesuffix(' at')}."


def _checked(item: object) -> dict[str, Any] | BadRecord:
    """The item, unless it is one of the things that are most often saved in a record's place."""
    if isinstance(item, BadRecord):
        return item
    if not isinstance(item, dict):
        return BadRecord("It is not a record, which is one JSON object.")
    if "format" not in item and "detail" in item:
        return BadRecord(f"It is a server's error, not a record: {item['detail']!s:.200}")
    if "format" not in item and "layout" in item:
        return BadRecord("It is a view of a game. Its record is at /v1/games/{game_id}/record.")
    return item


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
