"""Forks and bulk creation on a server with apps."""

from uuid import uuid4

from tests.harness.api import code, ok


def test_a_fork_needs_its_apps_key_and_belongs_to_that_app(deployment):
    host = deployment.chat.create()
    for wrong in (deployment.other_app, deployment.plain_key, deployment.anonymous):
        assert code(host.through(wrong).send("/fork")) == "invalid_api_key"
    key = str(uuid4())
    forked = ok(host.send("/fork", key=key))
    assert ok(host.through(deployment.chat_elsewhere).send("/fork", key=key)) == forked
    tokens = ok(deployment.chat.get(f"/v1/games/{forked['game']['id']}/tokens"))
    assert tokens["host_token"] == forked["host_token"]


def test_games_made_in_bulk_need_a_key_and_are_in_their_apps_lists(deployment):
    tag = str(uuid4())
    body = {"games": [{"tag": tag}] * 5}
    assert code(deployment.anonymous.post("/v1/bulk/games", json=body)) == "invalid_api_key"
    results = ok(deployment.chat.post("/v1/bulk/games", json=body))["results"]
    made = [result["game"]["id"] for result in results]
    listed = ok(deployment.chat_elsewhere.get("/v1/games", params={"tag": tag}))["games"]
    assert {game["id"] for game in listed} == set(made)
    read = ok(deployment.anonymous.post("/v1/bulk/records", json={"game_ids": made}))["results"]
    assert [result["record"]["id"] for result in read] == made
