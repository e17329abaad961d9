"""Fields that take what JSON Schema says they do, however a language's library writes it.

marshmallow's own take `"4"` for 4 and `"yes"` for true, and let half a surrogate pair through.
"""

import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, get_args

from marshmallow import ValidationError, fields

from sevens_engine import Malformed, bots
from sevens_engine.cards import SEVENS, name, parse_card, parse_move
from sevens_engine.match import Status
from sevens_engine.rules import HOUSE_RULES, Rule
from sevens_engine.seating import DROP
from sevens_engine.shuffle import MAX_SEED_LENGTH
from sevens_engine.text import CONTROL_CHARACTER, NAME_LENGTH
from sevens_service import limits

T = TypeVar("T")


def enum_name(rule: str) -> str:
    """The name of a house rule's enum in the OpenAPI document."""
    return rule.title().replace("_", "")


ENUMS: dict[str, tuple[str, ...]] = {
    "Status": get_args(Status),
    **{
        enum_name(label): rule.values
        for label, rule in HOUSE_RULES.items()
        if isinstance(rule.values, tuple) and not rule.is_card
    },
    "BotName": tuple(bots.BUILT_IN),
    "OpenSeats": (DROP, *bots.BUILT_IN),
}
"""Named in the document, since generators make three classes of an inline nullable enum."""

LARGEST = 2**31 - 1
"""Generated clients hold a whole number in 32 bits."""

KEY_PATTERN = "[!-~]([ -~]*[!-~])?"

_KEY = re.compile(KEY_PATTERN)
_NOT_TEXT = re.compile("[\0\ud800-\udfff]")
_NUMBER = re.compile(r"-?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?")
_UNQUOTE = " This is text: drop the quotes."
_BLANKS = r"[ \t\r\n\u00a0]*"
_SUIT = r"([CDHScdhs]|[♣♦♥♠♧♢♡♤]\ufe0f?)"
_CARD = f"(10|[2-9ATJQKatjqk]){_SUIT}"


class StrictField(fields.Field[T]):
    """A field with a description, and a `shape` in JSON Schema."""

    default_error_messages = {"required": "This is required.", "null": "Must not be null."}  # noqa: RUF012

    empty_is_unset = False
    """Whether `""` is as good as leaving the field out. It is how Unity writes unset text."""

    def __init__(self, description: str | None, shape: dict[str, Any], **options: Any) -> None:
        super().__init__(metadata={"description": description} if description else {}, **options)
        self.shape = shape

    def read(self, value: Any) -> T:
        """The value as the service uses it, or a `ValidationError`."""
        raise NotImplementedError

    def _deserialize(self, value: Any, attr: Any, data: Any, **kwargs: Any) -> T:
        return self.read(value)


class Whole(StrictField[int]):
    """A whole number. JSON does not tell 4.0 from 4."""

    def __init__(self, description: str, low: int = 0, high: int = LARGEST, **options: Any) -> None:
        super().__init__(
            description, {"type": "integer", "minimum": low, "maximum": high}, **options
        )
        self.low, self.high = low, high

    def read(self, value: Any) -> int:
        if type(value) in (int, float) and self.low <= value <= self.high and value == int(value):
            return int(value)
        advice = _UNQUOTE if _number_in(value) is not None else ""
        raise ValidationError(f"Must be a whole number from {self.low} to {self.high}.{advice}")


class QueryWhole(Whole):
    """A whole number in a query or a header."""

    def read(self, value: Any) -> int:
        return super().read(_number_in(value))


class QuerySeconds(StrictField[float]):
    """A time to wait, in a query."""

    def __init__(self, description: str) -> None:
        super().__init__(
            description, {"type": "number", "minimum": 0, "maximum": limits.WAIT_SECONDS}
        )

    def read(self, value: Any) -> float:
        if (seconds := _number_in(value)) is not None and 0 <= seconds <= limits.WAIT_SECONDS:
            return seconds
        raise ValidationError(f"Must be a number of seconds from 0 to {limits.WAIT_SECONDS}.")


class Flag(StrictField[bool]):
    """True or false."""

    def __init__(self, description: str, **options: Any) -> None:
        super().__init__(description, {"type": "boolean"}, **options)

    def read(self, value: Any) -> bool:
        if not isinstance(value, bool):
            advice = _UNQUOTE if lower_case(value) in ("true", "false") else ""
            raise ValidationError(f"Must be true or false.{advice}")
        return value


class QueryFlag(StrictField[bool]):
    """True or false in a query, in any case."""

    def __init__(self, description: str) -> None:
        super().__init__(description, {"type": "boolean"})

    def read(self, value: Any) -> bool:
        if value.lower() not in ("true", "false"):
            raise ValidationError("Must be true or false.")
        return bool(value.lower() == "true")


class Choice(StrictField[str]):
    """One value of a named enum, in any case."""

    empty_is_unset = True

    def __init__(self, description: str, enum: str, **options: Any) -> None:
        super().__init__(description, {"$ref": f"#/components/schemas/{enum}"}, **options)
        self.values = ENUMS[enum]

    def read(self, value: Any) -> str:
        if (word := lower_case(value)) not in self.values:
            raise ValidationError(f"Must be one of {', '.join(self.values)}.")
        return word


class Opaque(StrictField[str]):
    """An id or a token. One that is wrong in any way is simply not found."""

    def __init__(self, description: str, **options: Any) -> None:
        super().__init__(description, {"type": "string"}, **options)

    def read(self, value: Any) -> str:
        if not isinstance(value, str):
            raise ValidationError("Must be text.")
        return value


class Constant(StrictField[str]):
    """One fixed word, which says what kind of message this is."""

    def __init__(self, word: str) -> None:
        super().__init__(None, {"type": "string", "const": word}, required=True)

    def read(self, value: Any) -> str:
        if (word := lower_case(value)) != self.shape["const"]:
            raise ValidationError(f"Must be {self.shape['const']}.")
        return word


class IdempotencyKey(StrictField[str]):
    """A key in a message, which could also be sent as an `Idempotency-Key` header."""

    def __init__(self, description: str) -> None:
        shape = {"type": "string", "maxLength": limits.KEY_LENGTH, "pattern": f"^{KEY_PATTERN}$"}
        super().__init__(description, shape, required=True)

    def read(self, value: Any) -> str:
        if (
            not isinstance(value, str)
            or len(value) > limits.KEY_LENGTH
            or not _KEY.fullmatch(value)
        ):
            raise ValidationError(
                f"Must be text of 1 to {limits.KEY_LENGTH} ASCII characters. Use a random UUID."
            )
        return value


class Name(StrictField[str]):
    """A player's name: one line, with no control characters."""

    def __init__(self, description: str) -> None:
        pattern = r"^[^\u0000-\u001f\u007f-\u009f]*$"
        shape = {"type": "string", "maxLength": NAME_LENGTH, "pattern": pattern}
        super().__init__(description, shape, allow_none=True)

    def read(self, value: Any) -> str:
        if isinstance(value, str) and CONTROL_CHARACTER.search(value):
            raise ValidationError("Must not hold control characters.")
        return _text(value, NAME_LENGTH)


class Label(StrictField[str | None]):
    """An app's own text, such as a tag or a user's id. Empty is unset."""

    def __init__(self, description: str, *, allow_none: bool = True) -> None:
        shape = {"type": "string", "maxLength": limits.LABEL_LENGTH, "pattern": r"^[^\u0000]*$"}
        super().__init__(description, shape, allow_none=allow_none)

    def read(self, value: Any) -> str | None:
        return _text(value, limits.LABEL_LENGTH) or None


class RequiredLabel(StrictField[str]):
    """The same, where it cannot be unset."""

    def __init__(self, description: str) -> None:
        super().__init__(description, Label("").shape | {"minLength": 1}, required=True)

    def read(self, value: Any) -> str:
        if not (text := _text(value, limits.LABEL_LENGTH)):
            raise ValidationError("Must not be empty.")
        return text


class Cursor(StrictField[str | None]):
    """Where a page of a list starts."""

    def __init__(self, pattern: str) -> None:
        shape = {"type": "string", "pattern": f"^({pattern})?$"}
        super().__init__("The `next_cursor` of the page before.", shape)
        self._pattern = pattern

    def read(self, value: Any) -> str | None:
        if value and not re.fullmatch(self._pattern, value):
            raise ValidationError("Must be the `next_cursor` of an earlier page.")
        return value or None


class Seed(StrictField[str]):
    """Text, or a whole number that stands for its digits."""

    def __init__(self, description: str) -> None:
        shape = {
            "type": ["string", "integer"],
            "maxLength": MAX_SEED_LENGTH,
            "pattern": r"^[^\u0000]*$",
        }
        super().__init__(description, shape, allow_none=True)

    def read(self, value: Any) -> str:
        # Past 2**53 a float has lost the digits that were sent.
        is_exact = type(value) is float and value.is_integer() and abs(value) <= 2**53
        return _text(str(int(value)) if is_exact or type(value) is int else value, MAX_SEED_LENGTH)


class Metadata(StrictField[dict[str, str]]):
    """A few pairs of text."""

    def __init__(self, description: str) -> None:
        text = {"type": "string", "pattern": r"^[^\u0000]*$"}
        shape = {"type": "object", "maxProperties": limits.METADATA_PAIRS}
        super().__init__(description, shape | {"propertyNames": text, "additionalProperties": text})

    def read(self, value: Any) -> dict[str, str]:
        if value == []:  # Lua and PHP have one empty table, for both lists and objects.
            return {}
        if not isinstance(value, dict) or len(value) > limits.METADATA_PAIRS:
            raise ValidationError(f"Must be an object of at most {limits.METADATA_PAIRS} pairs.")
        if not all(isinstance(text, str) for text in value.values()):
            raise ValidationError("Every value must be text.")
        everything = "".join([*value, *value.values()])
        if len(everything.encode(errors="replace")) > limits.METADATA_BYTES:
            raise ValidationError(f"Must be at most {limits.METADATA_BYTES} bytes of UTF-8 in all.")
        _text(everything, limits.METADATA_BYTES)
        return value


class CardField(StrictField[T]):
    """A card or a move, in any of the ways that people type one."""

    empty_is_unset = True

    def __init__(
        self, description: str | None, pattern: str, parse: Callable[[str], T], **options: Any
    ) -> None:
        shape = {"type": "string", "pattern": f"^{_BLANKS}{pattern}{_BLANKS}$"}
        super().__init__(description, shape, **options)
        self.parse = parse

    def read(self, value: Any) -> T:
        try:
            return self.parse(value)
        except Malformed as error:
            raise ValidationError(str(error)) from None


def card(description: str, **options: Any) -> CardField[int]:
    """A card, as the engine holds one."""
    return CardField(description, _CARD, parse_card, **options)


def move(description: str, **options: Any) -> CardField[int]:
    """A card or a pass, as the engine holds one."""
    return CardField(description, f"({_CARD}|[Pp][Aa][Ss][Ss])", parse_move, **options)


def card_name() -> CardField[str]:
    """A card, in its short form."""
    return CardField(None, _CARD, lambda text: name(parse_card(text)))


def seven(description: str, **options: Any) -> CardField[str]:
    """A 7, in its short form."""

    def parse(text: str) -> str:
        if not parse_card(text) & SEVENS:
            raise Malformed("Must be a 7: 7C, 7D, 7H or 7S.")
        return name(parse_card(text))

    return CardField(description, f"7{_SUIT}", parse, **options)


def house_rule(label: str, rule: Rule) -> StrictField[Any]:
    """The request field for a house rule, made from its declaration."""
    nullable = rule.default is None
    default = f"`{rule.default}`" if isinstance(rule.default, str) else rule.default
    description = f"{rule.description} {'Null' if nullable else default} by default."
    if isinstance(rule.values, range):
        return Whole(description, rule.values[0], rule.values[-1], allow_none=nullable)
    if rule.is_card:
        return seven(description, allow_none=nullable)
    return Choice(description, enum_name(label), allow_none=nullable)


class BoundedList(fields.List[T]):
    """A list, whose length is checked before any of its items are."""

    def __init__(
        self, item: fields.Field[T], description: str | None, low: int, high: int, **options: Any
    ) -> None:
        metadata = {"minItems": low, "maxItems": high}
        described = {"description": description} if description else {}
        super().__init__(item, metadata=metadata | described, **options)
        self.low, self.high = low, high

    def _deserialize(self, value: Any, attr: Any, data: Any, **kwargs: Any) -> list[T | None]:
        value = self._as_list(value)
        if isinstance(self.inner, fields.Nested):
            with suppress(ValidationError):  # marshmallow's own path names the entries at fault.
                return [*map(self.inner.schema.load, value)]
        return super()._deserialize(value, attr, data, **kwargs)

    def _as_list(self, value: Any) -> list[Any]:
        value = [] if value == {} else value
        if not isinstance(value, list) or not self.low <= len(value) <= self.high:
            raise ValidationError(f"Must be a list of {self.low} to {self.high} entries.")
        return value


class SeparateEntries(BoundedList[Any]):
    """A list whose entries are left for the view to load, so that each can fail alone."""

    def _deserialize(self, value: Any, attr: Any, data: Any, **kwargs: Any) -> list[Any]:
        return self._as_list(value)


def lower_case(value: Any) -> str:
    """A word of the API as it is compared. What is not text matches no word."""
    return value.lower() if isinstance(value, str) else ""


def _number_in(text: Any) -> float | None:
    is_number = isinstance(text, str) and len(text) <= 64 and _NUMBER.fullmatch(text)
    return float(text) if is_number else None


def _text(value: Any, longest: int) -> str:
    if not isinstance(value, str) or len(value) > longest:
        advice = " This is a number: put it in quotes." if type(value) in (int, float) else ""
        raise ValidationError(f"Must be text of at most {longest} characters.{advice}")
    if _NOT_TEXT.search(value):
        raise ValidationError("Must not hold NUL, or half of a surrogate pair.")
    return value
