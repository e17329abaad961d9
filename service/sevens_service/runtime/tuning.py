"""Fits two of the interpreter's habits to a server with thousands of threads.

A thread that wants the interpreter wakes to ask for it every 5 ms. When 2,000 requests arrive
or wake together, the asking alone takes all the CPU, and nothing finishes. So the interval grows
with the number of requests in hand, and with few, a long one is still soon interrupted.

The garbage collector runs after every 700 new objects, which cost batches a quarter of their CPU.
Here it runs seldom. A refused request can leave its body in a cycle, so it also runs by the byte.
"""

import gc
import sys
from collections.abc import Iterable
from functools import partial
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from werkzeug.wsgi import ClosingIterator

from sevens_service import limits

USUAL_INTERVAL = 0.01
INTERVAL_FOR_EACH_REQUEST = 0.0005
OBJECTS_A_COLLECTION = 50_000
BYTES_A_COLLECTION = 4 * 2**20


class Tuned:
    """An application that sets the switch interval, and collects garbage, to suit its requests."""

    def __init__(self, app: WSGIApplication) -> None:
        self._app = app
        self._in_hand: set[object] = set()
        self._bytes = 0
        gc.freeze()
        gc.set_threshold(OBJECTS_A_COLLECTION)

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        self._in_hand.add(ticket := object())
        sys.setswitchinterval(max(USUAL_INTERVAL, INTERVAL_FOR_EACH_REQUEST * len(self._in_hand)))
        try:
            self._count_body(environ)
            body = self._app(environ, start_response)
        except BaseException:
            self._in_hand.discard(ticket)
            raise
        if not isinstance(body, list):
            return ClosingIterator(body, partial(self._in_hand.discard, ticket))
        self._in_hand.discard(ticket)
        return body

    def _count_body(self, environ: WSGIEnvironment) -> None:
        chunked = "HTTP_TRANSFER_ENCODING" in environ
        declared = limits.BODY_BYTES if chunked else int(environ.get("CONTENT_LENGTH") or 0)
        self._bytes += min(declared, limits.BODY_BYTES)
        if self._bytes > BYTES_A_COLLECTION:
            self._bytes = 0
            gc.collect(1)
