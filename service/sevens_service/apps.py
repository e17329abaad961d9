"""Apps: the programs in `SEVENS_APPS`, which create games, list their own, and get webhooks."""

import base64
import binascii
import re
import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeGuard
from urllib.parse import urlsplit

MAX_FILE_LENGTH = 2**20

WEBHOOK_TYPES = ("game.changed", "game.finished")
SHORTEST_SECRET = 24
"""In bytes, as Standard Webhooks asks."""

_NAME = re.compile("[A-Za-z0-9._-]{1,64}")
_FIELDS = ("keys", "webhook_url", "webhook_secrets", "webhook_types", "webhook_headers")
_PRINTABLE = "[!-~]([ -~]*[!-~])?"
_HEADER_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)
_OWN_HEADERS = re.compile("(content|webhook)-.*|transfer-encoding|connection", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class App:
    """One app. Its name identifies it, so its keys can be replaced."""

    name: str
    keys: tuple[str, ...] = field(repr=False)
    webhook_url: str | None = field(default=None, repr=False)
    webhook_secrets: tuple[bytes, ...] = field(default=(), repr=False)
    webhook_types: tuple[str, ...] = ()
    webhook_headers: tuple[tuple[str, str], ...] = field(default=(), repr=False)


def read_apps(setting: str) -> tuple[App, ...]:
    """The apps in a TOML file, or in that TOML itself.

    A `ValueError` completes the sentence "SEVENS_APPS must be ...", and quotes no key or secret.
    """
    is_inline = "\n" in setting or setting.startswith("[") or re.match(r"[\w.-]+\s*=", setting)
    try:
        tables = tomllib.loads(setting if is_inline else read_setting_file(setting))
    except tomllib.TOMLDecodeError as error:
        where = re.search(r"\(at ([^()]*)\)$", str(error))
        raise ValueError(f"valid TOML, and is not at {where[1] if where else 'all'}") from None
    if not tables or not all(isinstance(table, dict) for table in tables.values()):
        raise ValueError('a table for each app, such as [chat] with keys = ["..."]')
    apps = tuple(_read_app(name, table) for name, table in tables.items())
    keys = [key for app in apps for key in set(app.keys)]
    if len(keys) > len(set(keys)):
        raise ValueError("apps that share no key")
    return apps


def read_setting_file(path: str) -> str:
    """The text of a file that a setting names. A `ValueError` completes "... must be"."""
    try:
        with Path(path).expanduser().open(encoding="utf-8-sig") as file:
            text = file.read(MAX_FILE_LENGTH + 1)
    except UnicodeDecodeError:
        raise ValueError("the path of a file that is saved as UTF-8") from None
    except (OSError, ValueError, RuntimeError) as error:
        reason = getattr(error, "strerror", None) or "it is no path"
        raise ValueError(f"the path of a file that can be read: {reason}") from None
    if len(text) > MAX_FILE_LENGTH:
        raise ValueError("the path of a file of at most 1 MiB")
    return text


def _read_app(name: str, table: dict[str, Any]) -> App:
    if not _NAME.fullmatch(name):
        raise ValueError("apps named with up to 64 letters, digits, dots, hyphens or underscores")

    def refusal(need: str) -> ValueError:
        return ValueError(f"such that [{name}] has {need}")

    if table.keys() - set(_FIELDS):
        raise refusal(f"no fields but {', '.join(_FIELDS)}")
    keys, url, secrets = table.get("keys"), table.get("webhook_url"), table.get("webhook_secrets")
    if not _is_list_of(_PRINTABLE, keys):
        raise refusal("`keys`, a list of one or more keys in printable ASCII")
    if table.keys() == {"keys"}:
        return App(name, tuple(table["keys"]))
    if not _is_web_address(url):
        raise refusal("a `webhook_url` that starts with http:// or https://")
    try:
        if not _is_list_of(r"whsec_[A-Za-z0-9+/]+=*", secrets):
            raise binascii.Error
        decoded = tuple(base64.b64decode(each[6:] + "==") for each in table["webhook_secrets"])
    except binascii.Error:
        raise refusal("`webhook_secrets`, a list of whsec_ followed by base64") from None
    if min(map(len, decoded)) < SHORTEST_SECRET:
        cure = f"whsec_$(openssl rand -base64 {SHORTEST_SECRET})"
        raise refusal(f"`webhook_secrets` of at least {SHORTEST_SECRET} bytes, such as {cure}")
    types = table.get("webhook_types", ["game.changed"])
    if not _is_list_of("|".join(map(re.escape, WEBHOOK_TYPES)), types):
        raise refusal(f"`webhook_types`, a list of {' or '.join(WEBHOOK_TYPES)} or both")
    headers = table.get("webhook_headers", {})
    if not isinstance(headers, dict) or not all(_is_header(*each) for each in headers.items()):
        raise refusal(
            "`webhook_headers`, a table of text in printable ASCII,"
            " with no Content-*, Webhook-*, Connection or Transfer-Encoding"
        )
    if urlsplit(url).username is not None and "authorization" in map(str.lower, headers):
        raise refusal("a login in `webhook_url` or an Authorization header, and not both")
    types = tuple(dict.fromkeys(types))
    return App(name, tuple(table["keys"]), url, decoded, types, tuple(headers.items()))


def _is_header(name: str, value: object) -> bool:
    is_free = _HEADER_NAME.fullmatch(name) and not _OWN_HEADERS.fullmatch(name)
    return bool(is_free) and _is_list_of(_PRINTABLE, [value])


def _is_list_of(pattern: str, values: object) -> bool:
    if not isinstance(values, list) or not values:
        return False
    return all(isinstance(value, str) and re.fullmatch(pattern, value) for value in values)


def _is_web_address(url: object) -> TypeGuard[str]:
    if not isinstance(url, str) or not url.isprintable() or " " in url:
        return False
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
