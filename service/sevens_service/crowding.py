"""Keeps thousands of threads from trampling each other.

A thread that wants the interpreter wakes to ask for it every 5 ms. When 2,000 requests arrive
or wake together, the asking alone takes all the CPU, and nothing finishes. So the interval grows
with the number of requests in hand, and with few, a long one is still soon interrupted.
"""

import sys
from collections.abc import Iterable
from functools import partial
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from werkzeug.wsgi import ClosingIterator

USUAL_INTERVAL = 0.005
INTERVAL_FOR_EACH_REQUEST = 0.0005


class CrowdControl:
    """Counts the requests in hand, and sets the interpreter's switch interval to suit."""

    def __init__(self, app: WSGIApplication) -> None:
        self._app = app
        self._in_hand: set[object] = set()

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        self._in_hand.add(ticket := object())
        sys.setswitchinterval(max(USUAL_INTERVAL, INTERVAL_FOR_EACH_REQUEST * len(self._in_hand)))
        try:
            body = self._app(environ, start_response)
        except BaseException:
            self._in_hand.discard(ticket)
            raise
        if not isinstance(body, list):
            return ClosingIterator(body, partial(self._in_hand.discard, ticket))
        self._in_hand.discard(ticket)
        return body
