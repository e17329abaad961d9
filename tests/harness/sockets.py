"""A WebSocket caller that holds every message to the committed OpenAPI document."""

import json
from uuid import uuid4

import pytest
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from tests.harness.api import validator


class Socket:
    """A socket to the game of a `Caller`. Options are those of `websockets`' `connect`."""

    def __init__(self, caller, **options):
        self.token = caller.token
        url = str(caller.api.base_url).replace("http", "ws", 1).rstrip("/")
        options = {"proxy": None, "close_timeout": 1, "ping_interval": None} | options
        self.connection = connect(f"{url}{caller.path}/socket", **options).__enter__()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.connection.close()

    def send(self, **message):
        self.connection.send(json.dumps(message))

    def receive(self, timeout=20):
        message = json.loads(self.connection.recv(timeout))
        validator(f"#/components/schemas/Socket{message['type'].title()}").validate(message)
        return message

    def receive_or_none(self):
        """The next message, or None once it is closed."""
        try:
            return self.receive()
        except ConnectionClosed:
            return None

    def hello(self, **fields):
        """Say hello with the caller's token, and return the first message."""
        self.send(**{"type": "hello", "token": self.token} | fields)
        return self.receive()

    def request(self, kind, key=None, **fields):
        """Send a request, and return its answer."""
        key = key or str(uuid4())
        self.send(type=kind, id=key, **fields)
        while (message := self.receive())["id"] != key:
            pass
        return message

    def move(self, move, **fields):
        if move == "pass":
            return self.request("pass", **fields)
        return self.request("play", card=move, **fields)

    def view_at(self, version):
        """Read on to the first view of this version or a later one."""
        while (view := self.receive()["game"])["version"] < version:
            pass
        return view

    def ending(self):
        """Read on to the close. Returns the code of the last error, if any, and the close code."""
        errors = [None]
        with pytest.raises(ConnectionClosed) as closed:  # noqa: PT012
            while True:
                if (message := self.receive())["type"] == "error":
                    errors.append(message["error"]["code"])
        return errors[-1], closed.value.rcvd and closed.value.rcvd.code
