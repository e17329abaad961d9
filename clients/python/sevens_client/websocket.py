"""All that the client uses of the `websockets` package, which is optional."""

from typing import Any

import httpx

from sevens_client import errors

try:
    from websockets import InvalidStatus, WebSocketException
    from websockets.asyncio.client import connect
    from websockets.sync.client import reconnect
except ImportError:
    raise ImportError(
        'A socket needs the websockets package: pip install "websockets>=17.1"'
    ) from None

FAILURES = (WebSocketException, OSError, EOFError)
"""What a lost or refused connection raises."""


class _NoRedirects:
    """A redirect is an error, as over HTTP: following it would send the token elsewhere."""

    def process_redirect(self, exc: Exception) -> Exception:
        return exc


class WebSocket(_NoRedirects, reconnect):
    """A context manager for one connection."""


class AsyncWebSocket(_NoRedirects, connect):
    """An async context manager for one connection."""


def arguments(url: httpx.URL, timeout: float, proxy: str | None) -> dict[str, Any]:
    """What `WebSocket` takes, for a socket at this HTTP address."""
    headers = {}
    if url.userinfo:
        request = next(
            httpx.BasicAuth(url.username, url.password).auth_flow(httpx.Request("GET", url))
        )
        headers["Authorization"] = request.headers["Authorization"]
    return {
        "uri": str(url.copy_with(scheme=url.scheme.replace("http", "ws"), userinfo=b"")),
        "additional_headers": headers,
        "proxy": proxy,
        "open_timeout": timeout,
        "close_timeout": 1,
    }


def error_for(failure: Exception, url: httpx.URL) -> errors.SevensError:
    """The client's own error for one of `FAILURES`."""
    if not isinstance(failure, InvalidStatus):
        return errors.no_answer(url, failure)
    refusal = failure.response
    response = httpx.Response(
        refusal.status_code,
        headers=list(refusal.headers.raw_items()),
        content=bytes(refusal.body),
        request=httpx.Request("GET", url),
    )
    return errors.from_response(response)
