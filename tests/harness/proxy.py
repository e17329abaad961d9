"""A loopback proxy in front of a real server, which can lose or delay a reply."""

import select
import socket
import threading
import time
from contextlib import suppress


class Proxy:
    def __init__(self, upstream_port):
        self.upstream_port = upstream_port
        self.round_trips = 0
        """Those that name a game, so not the polls for timers."""
        self.dropped = 0
        self.delay = 0
        """Seconds for which each reply is held."""
        self._drops = []
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]

    def __enter__(self):
        threading.Thread(target=self._accept, daemon=True).start()
        return self

    def __exit__(self, *_):
        with suppress(OSError):
            self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def drop_reply_to(self, marker, meanwhile=lambda: None):
        """Let the next request that holds these bytes through, and hang up on its reply."""
        self._drops.append((marker, meanwhile))

    def _accept(self):
        with suppress(OSError):
            while True:
                client, _ = self._listener.accept()
                threading.Thread(target=self._relay, args=(client,), daemon=True).start()

    def _relay(self, client):
        address = ("127.0.0.1", self.upstream_port)
        with suppress(OSError), client, socket.create_connection(address) as upstream:
            for end in (client, upstream):
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            asked, instead_of_reply = False, None
            while True:
                ready, _, _ = select.select([client, upstream], [], [])
                if not (data := ready[0].recv(1 << 20)):
                    return
                if ready[0] is client:
                    asked = asked or b"sevens:{" in data
                    instead_of_reply = instead_of_reply or self._drop_for(data)
                    upstream.sendall(data)
                elif instead_of_reply:
                    self.dropped += 1
                    instead_of_reply()
                    return
                else:
                    self.round_trips += asked
                    asked = False
                    time.sleep(self.delay)
                    client.sendall(data)

    def _drop_for(self, request):
        with suppress(IndexError):
            if self._drops[0][0] in request:
                return self._drops.pop(0)[1]
        return None
