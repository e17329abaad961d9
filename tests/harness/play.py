"""One game that uses each part of the store, to show that a set-up works."""

from contextlib import ExitStack

from tests.harness.api import events_in, ok, parked
from tests.harness.sockets import Socket


def play_while_followed(api, *, sockets=True):
    """Play a game to its end, while a long poll, a stream and a socket follow it."""
    host = api.create()
    waiting = parked(api, lambda: host.spectator().view(wait=30))
    with ExitStack() as following:
        events = events_in(following.enter_context(host.stream()))
        assert ok(host.deal(key="deal")) == ok(host.deal(key="deal"))
        dealt = next(events)  # Before the next change, so nothing on the way may buffer it.
        if sockets:
            socket = following.enter_context(Socket(host))
            assert socket.hello(after=0)["events"] == [dealt]
            assert socket.move("7D")["game"]["moves"] == ["7D"]
        view = host.play_hand()
        assert view["winner"] == waiting.result(10)["winner"] is not None
        assert [dealt, *events] == host.events()
        if sockets:
            assert socket.view_at(view["version"]) == view
    assert host.delete().status_code == 204
