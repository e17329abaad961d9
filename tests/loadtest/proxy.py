"""A proxy in front of a real service, which shows the requests and can spoil the answers."""

import json
import threading
from contextlib import contextmanager, suppress
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace


@contextmanager
def proxy(service, spoil=lambda request, answer: answer, prefix="", tls=None, idle_seconds=None):
    """`spoil` returns the answer to pass on, or None to hang up instead."""
    requests = []

    class Relay(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True
        timeout = idle_seconds

        def relay(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            request = SimpleNamespace(
                path=self.path, headers=self.headers, body=json.loads(body or "null")
            )
            requests.append(request)
            upstream = HTTPConnection("127.0.0.1", service.port, timeout=40)
            upstream.request(self.command, self.path.removeprefix(prefix), body, self.headers)
            response = upstream.getresponse()
            answer = spoil(request, json.loads(response.read()))
            upstream.close()
            if answer is None:
                self.close_connection = True
                return
            content = json.dumps(answer).encode()
            with suppress(OSError):
                self.send_response_only(response.status)
                self.send_header("Content-Length", str(len(content)))
                self.end_headers()
                self.wfile.write(content)

        do_GET = do_POST = relay

    with ThreadingHTTPServer(("127.0.0.1", 0), Relay) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        url = f"{'https' if tls else 'http'}://127.0.0.1:{server.server_port}{prefix}"
        try:
            yield SimpleNamespace(url=url, requests=requests)
        finally:
            server.shutdown()
