"""The spec's try-it page."""

from playwright.sync_api import expect

from tests.harness.api import Caller


def test_the_docs_page_renders_cleanly_and_creates_a_game(player, api):
    page, errors = player.page, []
    page.on("console", lambda message: message.type == "error" and errors.append(message.text))
    player.open("docs")
    operation = page.locator("#operations-games-createGame")

    operation.locator(".opblock-summary-control").click()
    with page.expect_response("**/v1/games") as answer:
        operation.get_by_role("button", name="Execute").click()

    assert answer.value.status == 201
    game_id = answer.value.json()["game"]["id"]
    expect(operation.locator(".live-responses-table")).to_contain_text(game_id)
    assert Caller(api, game_id).view()["status"] == "waiting"
    assert errors == []


def test_the_stream_cannot_be_tried_there_and_says_to_use_curl(player):
    operation = player.open("docs").page.locator("[id$='-streamEvents']")

    operation.locator(".opblock-summary-control").click()

    expect(operation).to_contain_text("curl -N")
    expect(operation.get_by_text("Responses")).to_be_visible()
    expect(operation.get_by_role("button", name="Execute")).to_have_count(0)
