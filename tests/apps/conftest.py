"""Two instances with two apps and a plain key, on each kind of store."""

from contextlib import ExitStack
from typing import NamedTuple

import pytest

from tests.harness.api import Api
from tests.harness.processes import Redis, Server
from tests.harness.webhooks import Receiver


class Deployment(NamedTuple):
    chat: Api
    chat_elsewhere: Api
    """The same app, with its other key, at the other instance."""
    other_app: Api
    plain_key: Api
    anonymous: Api
    receiver: Receiver


@pytest.fixture(
    scope="session",
    params=["redis", "sqlite", pytest.param("cluster", marks=pytest.mark.slow)],
)
def deployment(request, tmp_path_factory):
    with ExitStack() as stack:
        if request.param == "sqlite":
            store = {"data_dir": tmp_path_factory.mktemp("data")}
        else:
            redis = (
                stack.enter_context(Redis())
                if request.param == "redis"
                else request.getfixturevalue("cluster")
            )
            store = {"redis_url": redis.url}
        receiver = stack.enter_context(Receiver())
        apps = receiver.app("chat", "old-key", "new-key") + "[other]\nkeys = ['other-key']"
        one, two = (
            stack.enter_context(Server(apps=apps, api_keys="plain", **store)) for _ in range(2)
        )
        callers = (one, "old-key"), (two, "new-key"), (one, "other-key"), (one, "plain"), (one, "")
        apis = [
            Api(server.url, headers={"X-API-Key": key} if key else {}) for server, key in callers
        ]
        yield Deployment(*map(stack.enter_context, apis), receiver)
