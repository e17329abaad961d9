"""A caller's memory is freed when it leaves, and does not wait for a full garbage collection."""

import signal
import sys

from tests.harness.api import Api, ok
from tests.harness.connections import connect, read_until, reset
from tests.harness.processes import Server, eventually
from tests.harness.sockets import Socket

WITHOUT_COLLECTION = """
import gc, os, signal
from sevens_cli import main

def count(*_):
    kinds = "HttpConnection", "SocketSession", "Waiter"
    os.write(1, b"%d alive\\n" % sum(type(each).__name__ in kinds for each in gc.get_objects()))

gc.disable()
signal.signal(signal.SIGUSR1, count)
main()
"""


def test_no_waiter_and_no_connection_is_left_in_a_reference_cycle():
    with Server(program=[sys.executable, "-c", WITHOUT_COLLECTION]) as server:

        def last_count():
            server.worker().send_signal(signal.SIGUSR1)
            return [None, *(line for line in server.output().splitlines() if "alive" in line)][-1]

        with Api(server.url) as api:
            host = api.create(auto_deal=True, absence_seconds=60)
            ok(host.get(wait=0.05, after=9))
            with Socket(host.seat(0)) as socket:
                socket.hello(after=0)
                eventually(lambda: last_count() not in (None, "0 alive"))
            with connect(server, f"GET {host.path}/stream HTTP/1.0\r\n\r\n") as stream:
                read_until(stream, b"retry:")
                reset(stream)
            poll = f"GET {host.path}?wait=30&after=9 HTTP/1.1\r\nHost: x\r\n\r\n"
            with connect(server, poll):
                eventually(lambda: api.metric("sevens_waits_total") == 4)

        eventually(lambda: last_count() == "0 alive")
