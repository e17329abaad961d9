"""An app's receiver of webhooks: signs a message, posts it, and reads the answer."""

import hmac
import re
import string
from base64 import b64encode
from http import HTTPStatus
from typing import NamedTuple
from urllib.parse import quote, unquote_to_bytes, urlsplit

import aiohttp
from multidict import CIMultiDict
from werkzeug.http import parse_date
from yarl import URL

from sevens_service.apps import App
from sevens_service.clock import Clock
from sevens_service.proxies import proxy_for

LONGEST_WAIT_MILLIS = 3_600_000


class Failure(NamedTuple):
    """Why a message was not delivered."""

    reason: str
    """For the log, so without the address, which may hold a secret."""
    wait_millis: int = 0
    """How long the receiver has asked to be sent nothing."""


class Receiver:
    """The HTTP client for one app's `webhook_url`."""

    def __init__(self, app: App, timeout: float, clock: Clock) -> None:
        self._address = app.webhook_url or ""
        self._secrets = app.webhook_secrets
        self._timeout = timeout
        self._clock = clock
        self._proxy = proxy_for(self._address)
        self._session: aiohttp.ClientSession | None = None
        self._headers = CIMultiDict({"Content-Type": "application/json", "User-Agent": "sevens"})
        self._headers.update(app.webhook_headers)
        if (parts := urlsplit(self._address)).username is not None:
            login = unquote_to_bytes(f"{parts.username}:{parts.password or ''}")
            self._headers["Authorization"] = f"Basic {b64encode(login).decode()}"

    async def post(self, message_id: str, body: bytes) -> Failure | None:
        """Send a message once."""
        self._session = self._session or aiohttp.ClientSession(
            headers=self._headers,
            proxy=self._proxy,
            cookie_jar=aiohttp.DummyCookieJar(),
            timeout=aiohttp.ClientTimeout(self._timeout, ceil_threshold=self._timeout + 1),
        )
        try:
            async with self._session.post(
                _as_written(self._address),
                data=body,
                headers=self._signature(message_id, body),
                allow_redirects=False,
            ) as response:
                if 200 <= response.status < 300:
                    return None
                return Failure(f"HTTP {response.status}", self._wait_asked_for(response))
        except TimeoutError:
            return Failure(f"no answer in {self._timeout:g} s")
        except (aiohttp.ClientError, OSError, ValueError) as error:
            return Failure(type(error).__name__)

    async def close(self) -> None:
        """Close the connections."""
        if self._session:
            await self._session.close()

    def _signature(self, message_id: str, body: bytes) -> dict[str, str]:
        timestamp = str(self._clock() // 1000)
        signed = f"{message_id}.{timestamp}.".encode() + body
        digests = (hmac.digest(secret, signed, "sha256") for secret in self._secrets)
        return {
            "webhook-id": message_id,
            "webhook-timestamp": timestamp,
            "webhook-signature": " ".join(f"v1,{b64encode(each).decode()}" for each in digests),
        }

    def _wait_asked_for(self, response: aiohttp.ClientResponse) -> int:
        asked, millis = response.headers.get("Retry-After", "").strip(), 0.0
        if response.status == HTTPStatus.GONE:
            millis = LONGEST_WAIT_MILLIS
        elif re.fullmatch("[0-9]+", asked):
            millis = 1000 * float(asked)
        elif date := parse_date(asked):
            millis = 1000 * date.timestamp() - self._clock()
        return int(min(max(millis, 0), LONGEST_WAIT_MILLIS))


def _as_written(address: str) -> URL:
    """The address without its login. yarl would quote it afresh, which breaks a signed one."""
    parts = urlsplit(address)
    target = f"{parts.path}?{parts.query}" if parts.query else parts.path
    return URL(f"{URL(address).origin()}{quote(target, safe=string.punctuation)}", encoded=True)
