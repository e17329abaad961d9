"""A worker process of `sevens loadtest --workers`. Its one argument is the master's port."""

import logging
import os
import signal
import sys

import locust.runners
from gevent.monkey import get_original
from locust.env import Environment

from sevens_cli.loadtest.node import SevensTable, node_of


def main(master_port: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The master decides what Ctrl-C does.
    get_original("_thread", "start_new_thread")(_end_with_master, ())
    logging.getLogger().setLevel(logging.ERROR)
    locust.runners.WORKER_REPORT_INTERVAL = 0.5
    environment = Environment(user_classes=[SevensTable])
    runner = environment.create_worker_runner("127.0.0.1", master_port)
    node_of(environment)
    runner.greenlet.join()


def _end_with_master() -> None:
    """Exit when the master does, which closes our standard input. No bot can block this thread."""
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)


if __name__ == "__main__":
    main(int(sys.argv[1]))
