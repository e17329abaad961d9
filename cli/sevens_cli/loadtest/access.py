"""What it takes to reach a service: its URL, an API key, extra headers and a proxy.

Any of them may hold a secret. So no message repeats one, and the key and the headers reach a worker
by its environment, never from Locust's master.
"""

import os
import re
from contextlib import suppress
from functools import cache
from ipaddress import ip_address
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import click

API_KEY_VARIABLE = "SEVENS_API_KEY"
HEADERS_VARIABLE = "SEVENS_HEADERS"
ENCODINGS = "gzip", "deflate"
"""Those in which the load test can read an answer."""
_OWN_HEADERS = re.compile(
    "Authorization|X-Sevens-Token|Idempotency-Key|Content-(Length|Encoding)|Transfer-Encoding"
    "|Upgrade|Sec-Websocket-.*"
)


def extra_headers() -> dict[str, str]:
    """The headers of `--header`, which the environment holds one to a line."""
    headers = {}
    for line in filter(None, os.environ.get(HEADERS_VARIABLE, "").split("\n")):
        if not (match := re.fullmatch(r"([\w!#$%&'*+.^`|~-]+):([ -~]*)", line, re.ASCII)):
            raise click.UsageError("A header must look like 'Name: value', in printable ASCII.")
        if _OWN_HEADERS.fullmatch(name := match[1].title()):
            raise click.UsageError(f"The header {name} is one that the load test sets itself.")
        headers[name] = match[2].strip()
    if offered := headers.get("Accept-Encoding"):
        readable = [
            each for each in offered.split(",") if each.strip().lower().startswith(ENCODINGS)
        ]
        headers["Accept-Encoding"] = ",".join(readable).strip() or "identity"
    return headers


def api_key() -> str:
    """The key without the white space around it, if a header can carry it."""
    key = os.environ.get(API_KEY_VARIABLE, "").strip()
    if not (key.isascii() and key.isprintable()):
        raise click.UsageError("An API key is printable ASCII, and this one is not.")
    return key


@cache
def proxy_for(url: str) -> str | None:
    """The proxy that `HTTP_PROXY` or `HTTPS_PROXY` names. Loopback never uses one."""
    target = urlsplit(url)
    address, is_loopback = getproxies().get(target.scheme), target.hostname == "localhost"
    with suppress(ValueError):
        is_loopback = ip_address(target.hostname or "").is_loopback
    if not address or is_loopback or proxy_bypass(target.netloc):
        return None
    with suppress(ValueError):
        proxy = urlsplit(address if "://" in address else f"http://{address}")
        if proxy.scheme == "http" and proxy.hostname and proxy.port != 0:
            return proxy.geturl()
    raise click.UsageError(f"{target.scheme.upper()}_PROXY must look like http://example.com:3128.")


def check_url(url: str) -> None:
    """Raises `click.UsageError` unless this could be a service's root."""
    if any(mark in url for mark in "?#") or re.match("[^/]*//[^/]*@", url):
        hint = f"A key goes in {API_KEY_VARIABLE}."
        raise click.UsageError(f"The URL cannot hold a password, query or fragment. {hint}")
    with suppress(ValueError):
        parts = urlsplit(url)
        has_address = (parts.hostname or "").encode("idna") and parts.port != 0
        if parts.scheme in ("http", "https") and has_address and re.fullmatch("[!-~]+", url):
            return
    raise click.UsageError("The URL must look like http://127.0.0.1:8000 or https://example.com.")
