"""A proxy in front of a real service, which shows the requests and can spoil the answers."""

import json
import socket
import threading
import time
from contextlib import contextmanager, suppress
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from types import SimpleNamespace
from urllib.parse import urlsplit


class _Server(ThreadingHTTPServer):
    request_queue_size = 256


def copy(source, sink, is_cut=lambda: False):
    with suppress(OSError):
        while (data := source.recv(65_536)) and not is_cut():
            sink.sendall(data)
        sink.shutdown(socket.SHUT_WR)


def slowly(delay, cap=None):
    """A `spoil` that holds each answer `delay(request)` seconds, and gives `cap` a second."""
    lock, next_slot = threading.Lock(), [0.0]

    def spoil(request, answer):
        with lock:
            slot = max(request.at, next_slot[0]) if cap else request.at
            next_slot[0] = slot + 1 / cap if cap else 0
        time.sleep(max(slot + delay(request) - time.monotonic(), 0))
        return answer

    return spoil


@contextmanager
def proxy(
    service,
    spoil=lambda request, answer: answer,
    prefix="",
    tls=None,
    idle_seconds=None,
    is_refused=lambda request: False,
    sockets_to=None,
):
    """`spoil` returns the answer to pass on, or None to hang up instead.

    A request that `is_refused` gets a 503, and an open socket is cut at its next message.
    With `sockets_to`, each socket is redirected there.

    It also serves as an HTTP proxy, which takes every host to be the service.
    """
    requests, connections = [], count()

    class Relay(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True
        timeout = idle_seconds

        def handle(self):
            self.number = next(connections)
            with suppress(OSError):
                super().handle()

        def note(self, body):
            request = SimpleNamespace(path=self.path, headers=self.headers, at=time.monotonic())
            request.body = json.loads(body or "null")
            request.connection = self.number
            requests.append(request)
            return request

        def do_CONNECT(self):
            self.note(b"")
            self.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
            self.tunnel(b"")

        def tunnel(self, first):
            self.close_connection = True
            with socket.create_connection(("127.0.0.1", service.port)) as upstream:
                upstream.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                upstream.sendall(first)
                threading.Thread(target=copy, args=(upstream, self.connection), daemon=True).start()
                copy(self.connection, upstream, self.is_failing)

        def is_failing(self):
            return is_refused(SimpleNamespace(connection=self.number, at=time.monotonic()))

        def relay(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            request = self.note(body)
            if is_refused(request):
                return self.answer(
                    503, {"status": 503, "code": "storage_unavailable", "detail": ""}
                )
            if self.headers["Upgrade"] and sockets_to:
                head = f"Location: {sockets_to}{self.path}\r\nContent-Length: 0"
                return self.wfile.write(f"HTTP/1.1 307 Moved\r\n{head}\r\n\r\n".encode())
            if self.headers["Upgrade"]:
                head = "".join(f"{name}: {value}\r\n" for name, value in self.headers.items())
                return self.tunnel(f"{self.requestline}\r\n{head}\r\n".encode())
            path = urlsplit(self.path)._replace(scheme="", netloc="").geturl().removeprefix(prefix)
            upstream = HTTPConnection("127.0.0.1", service.port, timeout=40)
            upstream.request(self.command, path, body, self.headers)
            response = upstream.getresponse()
            answer = spoil(request, json.loads(response.read()))
            upstream.close()
            return self.answer(response.status, answer)

        def answer(self, status, body):
            if body is None:
                self.close_connection = True
                return
            content = json.dumps(body).encode()
            self.send_response_only(status)
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            self.wfile.write(content)

        do_GET = do_POST = relay

    with _Server(("127.0.0.1", 0), Relay) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        url = f"{'https' if tls else 'http'}://127.0.0.1:{server.server_port}{prefix}"
        try:
            yield SimpleNamespace(url=url, requests=requests)
        finally:
            server.shutdown()
