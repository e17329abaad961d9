"""Bare TCP connections to a server, for requests that no HTTP client would make."""

import socket
import struct


def connect(server, sent):
    connection = socket.create_connection(("127.0.0.1", server.port), timeout=40)
    connection.sendall(sent.encode())
    return connection


def connect_narrowly(server):
    """A connection with small kernel buffers, so that a slow reader soon holds up the server."""
    connection = socket.socket()
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 2048)
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_MAXSEG, 536)
    connection.settimeout(40)
    connection.connect(("127.0.0.1", server.port))
    return connection


def reset(connection):
    """Hang up with a TCP reset."""
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    connection.close()


def holds(process, connection):
    """Whether a server's process has the other end of a connection."""
    return connection.getsockname() in [each.raddr for each in process.net_connections()]


def status_on(connection):
    return int(connection.recv(65_536).split()[1])


def read_until(connection, wanted):
    """All that arrives, up to the read that completes these bytes."""
    received = b""
    while wanted not in received:
        received += (data := connection.recv(65_536))
        assert data, f"it closed before {wanted}"
    return received
