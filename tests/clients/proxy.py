"""A loopback proxy in front of a real server, which goes wrong on request.

The TypeScript tests plan its faults with `POST /_proxy`, and read its log with `GET /_proxy`.
A message from a WebSocket's caller counts as a request, whose line is like `MESSAGE play`.
"""

import json
import re
import socket
import threading
import time
from contextlib import closing, suppress
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.clients.tunnel import tunnel

TOKEN_HEADERS = ("Authorization", "X-Sevens-Token")


class Proxy(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, server):
        super().__init__(("127.0.0.1", 0), Relay)
        self.upstream_port = server.port
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.lock = threading.Lock()
        self.faults, self.log = [], []

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def plan(self, fault, on, times=1, **details):
        """Do this to the next requests whose method and path match `on`. A fault is a method."""
        self.faults += [(fault, on, details)] * times

    def sent(self, on):
        return [request for request in self.log if re.search(on, request["line"])]

    def fault_for(self, line, **facts):
        """Log a request, and say what to do with it."""
        self.log.append({"line": line, "at": time.monotonic()} | facts)
        with self.lock:
            for place, (fault, on, details) in enumerate(self.faults):
                if re.search(on, line):
                    del self.faults[place]
                    return fault, details
        return "relay", {}


class Relay(BaseHTTPRequestHandler):
    """HTTP/1.0, so an answer of no stated length ends when its connection does."""

    def serve(self):
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if self.path == "/_proxy":
            return self.control()
        fault, details = self.server.fault_for(
            f"{self.command} {self.path}",
            key=self.headers.get("Idempotency-Key"),
            api_key=self.headers.get("X-API-Key"),
            token_headers=[name for name in TOKEN_HEADERS if name in self.headers],
            body=json.loads(self.body or "null"),
        )
        if self.headers.get("Upgrade") == "websocket":
            self.protocol_version = "HTTP/1.1"  # A WebSocket's caller reads no other.
            fault = "upgrade" if fault == "relay" else fault
        with suppress(ConnectionError):
            return getattr(self, fault)(**details)

    do_GET = do_POST = do_PATCH = do_DELETE = do_OPTIONS = serve

    def log_message(self, *_):
        pass

    def control(self):
        if self.command == "POST":
            self.server.faults, self.server.log = [], []
            for fault in json.loads(self.body):
                self.server.plan(**fault)
        self.answer(200, self.server.log)

    def upstream(self):
        connection = HTTPConnection("127.0.0.1", self.server.upstream_port, timeout=40)
        connection.request(self.command, self.path, self.body or None, dict(self.headers))
        return connection

    # The faults

    def relay(self, limit=2**30, length=None):
        """Pass the answer on, up to `limit` bytes. A stated `length` makes a cut an error."""
        with closing(self.upstream()) as connection, connection.getresponse() as response:
            self.send_response_only(response.status)
            for name, value in response.getheaders():
                if name.lower() != "transfer-encoding":
                    self.send_header(name, value)
            if length:
                self.send_header("Content-Length", length)
            self.end_headers()
            while limit and (chunk := response.read1(min(limit, 65536))):
                self.wfile.write(chunk)
                limit -= len(chunk)

    def upgrade(self):
        """Pass a WebSocket on."""
        head = "".join(f"{name}: {value}\r\n" for name, value in self.headers.items())
        with socket.create_connection(("127.0.0.1", self.server.upstream_port)) as upstream:
            upstream.sendall(f"{self.requestline}\r\n{head}\r\n".encode())
            tunnel(self.connection, upstream, self.server.fault_for)

    def drop_upgrade(self):
        """Pass a handshake on as a plain request, as a proxy that knows no WebSocket does."""
        del self.headers["Upgrade"]
        self.relay()

    def redirect(self, location):
        self.send_response_only(308)
        self.send_header("Location", location)
        self.send_header("Access-Control-Allow-Origin", "*")
        self.send_header("Content-Length", 0)
        self.end_headers()

    def lose_reply(self):
        with closing(self.upstream()) as connection, connection.getresponse() as response:
            response.read()

    def lose_request(self):
        pass

    def hang(self):
        """Hold the reply back until the caller gives up."""
        self.lose_reply()
        self.rfile.read()

    def skip_wait(self):
        """Answer at once, as a server does while it shuts down."""
        self.path = re.sub(r"wait=[\d.]+", "wait=0", self.path)
        self.relay()

    def time_out(self):
        """Answer as a load balancer does when it has waited too long for the server."""
        self.path = re.sub(r"wait=[\d.]+", "wait=0", self.path)
        self.lose_reply()
        self.answer(504, "<h1>Gateway Timeout</h1>")

    def add_fields(self):
        """Answer as a later release might."""
        with closing(self.upstream()) as connection, connection.getresponse() as response:
            body = json.load(response, object_hook=lambda fields: fields | {"novelty": [1]})
        self.answer(response.status, body)

    def answer(self, status, body, retry_after=None):
        """Answer in the server's place."""
        is_page = isinstance(body, str)
        self.send_response_only(status)
        self.send_header("Content-Type", "text/html" if is_page else "application/json")
        if retry_after is not None:
            self.send_header("Retry-After", retry_after)
        self.end_headers()
        self.wfile.write((body if is_page else json.dumps(body)).encode())
