"""The proxy's relay for a WebSocket, which can lose a caller's message or the answer to it."""

import json
import select

from websockets.frames import Frame, Opcode
from websockets.streams import StreamReader


def tunnel(caller, upstream, fault_for):
    """Relay until one side hangs up. The faults are `lose_request`, `lose_reply` and `hang`."""
    received = StreamReader()
    frames, fault = _frames(received), "relay"
    while True:
        [ready, *_], _, _ = select.select([caller, upstream], [], [])
        if not (data := ready.recv(65536)):
            return
        if ready is upstream:
            if fault == "lose_reply":
                return
            if fault != "hang":
                caller.sendall(data)
            continue
        received.feed_data(data)
        while frame := next(frames):
            if frame.opcode is Opcode.TEXT:
                body = json.loads(frame.data)
                fault, _ = fault_for(f"MESSAGE {body['type']}", key=body.get("id"), body=body)
            if fault == "lose_request":
                return
            upstream.sendall(frame.serialize(mask=True))


def _frames(received):
    """Each frame, or None when more bytes are needed."""
    while True:
        yield (yield from Frame.parse(received.read_exact, mask=True))
