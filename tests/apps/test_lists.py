"""An app's games: who may see them, their tokens, and their lists."""

from uuid import uuid4

import pytest

from sevens_service.storage.redis.indexes import list_key, shard_of
from tests.harness.api import Api, code, ok
from tests.harness.processes import Redis, Server, eventually

OPEN, BOT = {"open": True}, {"bot": "random"}


def unique():
    return str(uuid4())


def listed(api, **query):
    """The ids in every page of a list."""
    ids, cursor = [], ""
    while cursor is not None:
        page = ok(api.get("/v1/games", params=query | {"cursor": cursor}))
        assert page["games"] or not cursor
        ids += [game["id"] for game in page["games"]]
        cursor = page["next_cursor"]
    return ids


def test_only_an_app_lists_games_or_gets_tokens_and_only_its_own(deployment):
    host = deployment.chat.create(seats=[{}, BOT], tag=(tag := unique()))
    for path in ("/v1/games", f"{host.path}/tokens"):
        assert code(deployment.plain_key.get(path)) == "forbidden"
        assert code(deployment.anonymous.get(path)) == "invalid_api_key"
    assert code(deployment.anonymous.post("/v1/games")) == "invalid_api_key"
    assert code(deployment.other_app.get(f"{host.path}/tokens")) == "game_not_found"
    assert (
        code(deployment.chat.get(f"{deployment.plain_key.create().path}/tokens"))
        == "game_not_found"
    )
    assert listed(deployment.other_app, tag=tag) == []
    token = ok(host.change_seat(0, new_token=True))["token"]
    assert ok(deployment.chat_elsewhere.get(f"{host.path}/tokens")) == {
        "host_token": host.token,
        "seat_tokens": [token, None],
    }


def test_only_the_host_and_the_app_see_a_tag_or_a_user_id(deployment):
    tag, user = unique(), unique()
    host = deployment.chat.create(seats=[{"user_id": user}, {}], tag=tag, metadata={"a": "b"})
    ok(host.change_seat(0, name="North"))
    host.play_hand()
    [own] = ok(deployment.chat.get("/v1/games", params={"tag": tag}))["games"]
    assert host.spectator().view() == own  # These requests all send the app's key.
    public = ok(deployment.chat.get(host.path, headers={"X-API-Key": ""}))
    assert (host.view()["tag"], host.view()["seats"][0]["user_id"]) == (tag, user)
    public["seats"][0]["user_id"] = user
    assert own == public | {"tag": tag, "metadata": {"a": "b"}}
    for caller, routes in (host.spectator(), []), (host.seat(0), [""]):
        for route in (*routes, "/text", "/events", "/record"):
            assert user not in caller.get(route).text
            assert tag not in caller.get(route).text
    again = ok(host.rematch())["game"]
    assert (again["tag"], again["seats"][0]["user_id"]) == (tag, user)
    assert listed(deployment.chat, user_id=user) == [again["id"], host.id]


def test_a_list_is_newest_first_and_its_cursor_works_on_any_instance(deployment):
    tag = unique()
    ids = [deployment.chat.create(tag=tag).id for _ in range(24)][::-1]
    assert listed(deployment.chat, tag=tag, limit=8) == listed(deployment.chat, tag=tag) == ids
    assert listed(deployment.chat, limit=200)[:24] == ids
    first = ok(deployment.chat.get("/v1/games", params={"tag": tag, "limit": 20}))
    query = {"tag": tag, "cursor": first["next_cursor"]}
    second = ok(deployment.chat_elsewhere.get("/v1/games", params=query))
    assert ([game["id"] for game in second["games"]], second["next_cursor"]) == (ids[20:], None)
    for query in ({"cursor": "x"}, {"limit": 201}, {"finished": "1"}, {"tag": "x" * 129}):
        assert code(deployment.chat.get("/v1/games", params=query)) == "invalid_request"


def test_a_game_is_in_every_list_that_it_fits_and_no_other(deployment):
    chat, tag, user = deployment.chat, unique(), unique()
    done, left, deleted = (chat.create(seats=[{"user_id": user}, {}], tag=tag) for _ in range(3))
    joined = chat.create(seats=[{}, OPEN])
    ok(joined.join(user_id=user))
    done.play_hand()
    ok(left.change_seat(0, bot="random"))
    deleted.delete()
    assert listed(chat, user_id=user) == [joined.id, done.id]
    assert listed(chat, user_id=user, finished=False) == [joined.id]
    assert listed(chat, user_id=user, tag=tag) == [done.id]
    assert listed(chat, tag=tag, finished=True) == [done.id]
    assert listed(chat, tag=tag, finished=False) == [left.id]
    ok(left.change_seat(0, bot=None, user_id=user))
    assert listed(chat, user_id=user, finished=False) == [joined.id, left.id]


def test_a_user_id_is_the_hosts_to_set_and_gets_its_seat_again(api):
    host = api.create(seats=[{"user_id": "a"}, OPEN, BOT])
    assert code(host.spectator().join(user_id="b")) == "token_required"
    assert code(host.seat(0).join(user_id="b")) == "forbidden"
    assert code(host.seat(0).change_seat(0, user_id="b")) == "forbidden"
    joined = ok(host.join(user_id="b", name="East"))
    assert ok(host.join(user_id="b", name="Again")) == joined
    assert ok(host.join(user_id="a"))["token"] == host.seat_tokens[0]
    for seat, user_id in ((0, "b"), (2, "c")):
        assert code(host.change_seat(seat, user_id=user_id)) == "invalid_request"
    assert ok(host.change_seat(0, user_id=""))["game"]["seats"][0]["user_id"] is None
    assert ok(host.change_seat(1, open=True))["game"]["seats"][1]["user_id"] is None


@pytest.mark.parametrize(
    "second", [{"user_id": "a"}, OPEN | {"user_id": "b"}, BOT | {"user_id": "b"}]
)
def test_a_user_id_is_unique_and_a_persons(api, second):
    refused = api.post("/v1/games", json={"seats": [{"user_id": "a"}, second]})
    assert refused.json()["errors"][0]["field"] == "seats.1.user_id"


def test_rotating_a_key_keeps_the_idempotency_keys(deployment):
    host = deployment.chat.create(key := unique())
    assert deployment.chat_elsewhere.create(key).token == host.token
    assert deployment.other_app.create(key).id != host.id


def test_the_rate_limit_follows_the_app_and_a_removed_app_makes_no_games(tmp_path):
    apps = tmp_path / "apps.toml"
    apps.write_text("[chat]\nkeys = ['a', 'b']", encoding="utf-8-sig")
    with (
        Server(apps=apps, rate_limit="1/hour") as server,
        Api(server.url, headers={"X-API-Key": "a"}) as api,
    ):
        host = api.create()
        assert code(api.post("/v1/games", headers={"X-API-Key": "b"})) == "rate_limited"
        apps.write_text("[another]\nkeys = ['c']")
        server.restart()
        host.play_hand()
        assert code(host.rematch()) == "invalid_api_key"


@pytest.mark.slow
def test_the_indexes_shrink_as_games_expire():
    with (
        Redis() as redis,
        Server(
            redis_url=redis.url, game_ttl=1, apps="chat = {keys = ['a']}", rate_limit="99/second"
        ) as server,
        Api(server.url, headers={"X-API-Key": "a"}) as api,
    ):
        ok(api.create(seats=[{}, OPEN], tag="tag").join(user_id="user"))
        api.create(seats=[BOT, BOT], auto_deal=True)
        ok(api.post("/v1/quick-match", json={"start_after_seconds": 1, "user_id": "user"}))
        eventually(lambda: listed(api) == [])
        lasting = {b"sevens:register:uptime:{}", list_key("apps", shard_of("chat"))}
        eventually(lambda: set(redis.client.keys()) == lasting, seconds=40)


def test_a_reserved_seat_is_in_its_users_list_until_it_is_declined(deployment):
    chat, guest = deployment.chat, unique()
    host = chat.create(seats=[{}, {"user_id": guest, "reserved": True}], auto_deal=True)
    assert listed(chat, user_id=guest, finished=False) == [host.id]
    seat = host.holding(ok(host.join(user_id=guest))["token"])
    ok(seat.resign())
    rematch = ok(host.seat(0).rematch())["game"]["id"]
    assert listed(chat, user_id=guest, finished=False) == [rematch]
    ok(seat.rematch(decline=True))
    assert code(host.change_seat(1, open=True)) == "game_finished"
    assert listed(chat, user_id=guest) == listed(chat, user_id=guest, finished=True) == [host.id]
