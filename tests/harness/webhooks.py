"""A real receiver of webhooks on loopback, which verifies each with the specification's library."""

import threading
import time
from base64 import b64encode
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

from standardwebhooks import Webhook

from tests.harness.api import validator

SECRETS = [f"whsec_{b64encode(bytes([number]) * 24).decode()}" for number in (1, 2)]


class Delivery(NamedTuple):
    id: str
    game: dict
    status: int
    at: float
    target: str
    headers: Message


class Receiver(ThreadingHTTPServer):
    """It answers with `status` and `answer_headers`, once `may_answer` is set.

    `deliveries` has each `game.changed`, and `messages` every body. One that does not verify is
    dropped.
    """

    request_queue_size = 256

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/sevens"
        self.arrivals = 0
        self.deliveries = []
        self.messages = []
        self.status = 204
        self.answer_headers = {"Location": "/elsewhere"}
        self.may_answer = threading.Event()
        self.may_answer.set()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.may_answer.set()
        self.shutdown()
        self.server_close()

    def app(self, name, *keys):
        """The TOML of an app that sends its webhooks here."""
        webhook = f"webhook_url = '{self.url}'\nwebhook_secrets = {SECRETS}"
        return f"[{name}]\nkeys = {list(keys)}\n{webhook}\n"

    def of(self, game_id):
        return [each for each in self.deliveries if each.game["id"] == game_id]

    def results_of(self, game_id):
        """The `data` of each `game.finished` for a game."""
        results = [each["data"] for each in self.messages if each["type"] == "game.finished"]
        return [each for each in results if each["game_id"] == game_id]

    def version_of(self, game_id):
        """The highest version of a game that has been acknowledged."""
        return max(
            (each.game["version"] for each in self.of(game_id) if each.status < 300), default=-1
        )


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        for secret in SECRETS:
            message = Webhook(secret).verify(body, dict(self.headers))
        schema = {"game.changed": "Webhook", "game.finished": "FinishedWebhook"}[message["type"]]
        validator(f"#/components/schemas/{schema}").validate(message)
        self.server.arrivals += 1
        self.server.may_answer.wait(120)
        status, headers = self.server.status, self.server.answer_headers
        self.server.messages.append(message)
        if schema == "Webhook":
            request = time.time(), self.path, self.headers
            delivery = Delivery(self.headers["webhook-id"], message["data"], status, *request)
            self.server.deliveries.append(delivery)
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()

    def log_message(self, *_):
        pass
