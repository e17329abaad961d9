"""A server with two apps, and what their tests do at it."""

from contextlib import contextmanager
from typing import NamedTuple

from tests.harness.api import Api, ok
from tests.harness.processes import Server, eventually
from tests.harness.webhooks import Receiver

BOTH_TYPES = "webhook_types = ['game.changed', 'game.finished']\n"
BOTS = {"seats": [{"bot": "random"}] * 3, "auto_deal": True}
"""A game that is over as soon as it is created."""


class App(Api):
    """An app's caller."""

    def __init__(self, server, key="chat-key"):
        super().__init__(server.url, headers={"X-API-Key": key})

    def each(self, path, field, **query):
        items = []
        while True:
            page = ok(self.get(path, params=query))
            items += page[field]
            if not page["next_cursor"]:
                return items
            query["cursor"] = page["next_cursor"]

    def results(self, **query):
        return self.each("/v1/results", "results", **query)

    def leaderboard(self, name, **query):
        return self.each("/v1/leaderboard", "entries", name=name, **query)

    def stats(self, user_id):
        return ok(self.get("/v1/stats", params={"user_id": user_id}))

    def archived(self, host):
        """A game's result and record, once they are there."""
        eventually(lambda: self.get(f"/v1/results/{host.id}").is_success, 40)
        return ok(self.get(f"/v1/results/{host.id}"))

    def erase(self, user_id):
        assert self.post("/v1/erasures", json={"user_id": user_id}).status_code == 204

    def table(self, *user_ids, **options):
        """A game that has been dealt to these users, each named as its id is in capitals."""
        seats = [{"user_id": each, "name": each.upper()} for each in user_ids]
        return self.create(seats=seats, auto_deal=True, **options)

    def win(self, winner, *losers, **options):
        """A game that the losers have resigned."""
        host = self.table(winner, *losers, **options)
        for seat in range(len(losers)):
            ok(host.resign(seat=seat + 1))
        return host

    def wait_for_archive(self):
        eventually(lambda: self.metric("sevens_archive_backlog") == 0, 60)


class Site(NamedTuple):
    server: Server
    chat: App
    other: App
    receiver: Receiver


@contextmanager
def serving(**settings):
    with Receiver() as receiver:
        apps = f"{receiver.app('chat', 'chat-key')}{BOTH_TYPES}[other]\nkeys = ['other-key']"
        with (
            Server(apps=apps, api_keys="plain", **settings) as server,
            App(server) as chat,
            App(server, "other-key") as other,
        ):
            yield Site(server, chat, other, receiver)
