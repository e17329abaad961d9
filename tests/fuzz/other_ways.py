"""The other ways to write a request, which the spec gives in words: generators mangle unions."""

import jsonschema_rs

from tests.harness.api import SPEC


def is_written_another_way(case):
    """Whether a request that its schemas refuse is one that the spec's description allows."""
    return _is_another_query(case) or _is_another_body(case)


def _is_another_query(case):
    bot = (case.query or {}).get("bot")  # The only enum in a query.
    return isinstance(bot, str) and _needs_widening(SPEC["components"]["schemas"]["BotName"], bot)


def _is_another_body(case):
    if "requestBody" not in (operation := case.operation.definition.raw):
        return False
    schema = operation["requestBody"]["content"]["application/json"]["schema"]
    schema = schema | {"components": {"schemas": SPEC["components"]["schemas"]}}
    return _needs_widening(schema, case.body)


def _needs_widening(schema, value):
    try:
        return not jsonschema_rs.is_valid(schema, value) and jsonschema_rs.is_valid(
            _widened(schema), {} if value is None else value
        )
    except ValueError:  # It is not JSON at all.
        return False


def _widened(part):
    if isinstance(part, list):
        return [_widened(item) for item in part]
    if not isinstance(part, dict):
        return part
    wider = {key: _widened(value) for key, value in part.items()}
    kinds = part.get("type", ())
    if "object" in kinds and not part.get("required"):
        return {"anyOf": [wider, {"const": []}]}
    if "array" in kinds and not part.get("minItems"):
        return {"anyOf": [wider, {"const": {}}]}
    if "enum" in part:
        words = "|".join(word for word in part["enum"] if isinstance(word, str))
        return {"anyOf": [wider, {"type": "string", "pattern": f"^(?i)({words})?$"}]}
    if "CDHS" in part.get("pattern", ""):
        return {"anyOf": [wider, {"const": ""}]}
    return wider
