"""Reads a record from a file, in any encoding that editors and shells save."""

import json
from collections import Counter
from typing import Any, BinaryIO

from sevens_engine import BadRecord

LIMIT_MIB = 4
"""Several times the longest match, indented and in UTF-16."""


def read_record(file: BinaryIO) -> Any:
    """The JSON in a file: UTF-8, -16 or -32, with or without a byte-order mark.

    Raises `BadRecord`, with the cause.
    """
    saved = file.read((LIMIT_MIB << 20) + 1)
    if len(saved) > LIMIT_MIB << 20:
        raise BadRecord(f"It is over {LIMIT_MIB} MiB, which is too large for a record.")
    try:
        record = json.loads(
            saved,
            object_pairs_hook=_reject_duplicate_keys,
            parse_int=_bounded_int,
            parse_float=_int_if_whole,
        )
    except UnicodeDecodeError as error:
        if error.end == len(error.object):
            raise BadRecord("It is cut off in the middle of a character. Save it again.") from None
        raise BadRecord("It is not text in UTF-8 or UTF-16. Save it as UTF-8.") from None
    except json.JSONDecodeError as error:
        raise BadRecord(_why_not_json(error)) from None
    except RecursionError:
        raise BadRecord("It is nested too deeply to be a record.") from None
    _check_kind(record)
    return record


def _why_not_json(error: json.JSONDecodeError) -> str:
    text = error.doc.strip()
    if not text:
        return "It is empty."
    # A cut leaves at most a part of one word, number or string after the last thing understood.
    rest = error.doc[error.pos :].strip()
    if text.startswith("{") and error.msg != "Extra data" and not set(rest) & set("]}\n"):
        return f"It is cut off at line {error.lineno}, before the record ends. Save it again."
    where = f"line {error.lineno}, column {error.colno}"
    return f"It is not JSON. At {where}: {error.msg.removesuffix(' at')}."


def _check_kind(record: object) -> None:
    """Name the two things that are most often saved in a record's place."""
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
