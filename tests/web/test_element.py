"""`<sevens-table>` in a page of another site, in a browser that blocks third-party storage."""

import html
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlencode, urlsplit

import pytest
from playwright.sync_api import expect

from tests.harness.api import ok
from tests.harness.processes import Server
from tests.web.conftest import NginxWithoutSockets, launch_chromium
from tests.web.player import play_hand, red_against_black, suits

PAGE = """<!doctype html><html lang="{lang}"><body style="margin: 0">
<script>
  const news = [];
  for (const type of ["ready", "change", "turn", "finished", "rematch", "error"]) {{
    addEventListener(`sevens-${{type}}`, ({{ detail }}) => news.push([type, detail]));
  }}
</script>
<input aria-label="Chat"><sevens-table {attributes}></sevens-table>
<script>const table = document.querySelector("sevens-table"); {script}</script>
<script type="module" src="{service}/embed.js"></script>"""
# A browser that blocks a frame's storage throws at any touch. This also counts the touches.
NO_STORAGE = """if (window !== top) {
    window.touches = 0;
    for (const area of ["localStorage", "sessionStorage", "indexedDB"]) {
        Object.defineProperty(window, area, {get() { touches++; throw new DOMException("No") }});
    }
}"""

CHOOSE = """([id, token]) => {
    table.setAttribute("game-id", id);
    table.setAttribute("token", token);
}"""


class AppsPage(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response_only(200)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.end_headers()
        self.wfile.write(parse_qs(urlsplit(self.path).query).get("page", [""])[0].encode())


@pytest.fixture(scope="module")
def site():
    """Its origin. `localhost` is another site than `127.0.0.1`."""
    with ThreadingHTTPServer(("127.0.0.1", 0), AppsPage) as site:
        threading.Thread(target=site.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://localhost:{site.server_port}"
        site.shutdown()


@pytest.fixture(scope="module")
def instances(redis_server, site):
    """Two on the Redis that `api` uses. No other origin may call them, and one passes no socket."""
    settings = {"redis_url": redis_server.url, "frame_ancestors": site}
    settings["cors_origins"] = "https://elsewhere.example"
    with Server(**settings) as one, Server(**settings) as two, NginxWithoutSockets(two) as proxy:
        yield one.url, proxy.url


@pytest.fixture(scope="module")
def browser(playwright):
    return launch_chromium(playwright, "--test-third-party-cookie-phaseout", "--site-per-process")


@pytest.fixture
def embed(new_player, site, instances):
    """Opens the app's page, with these attributes on the element."""

    def embed(game, seat=None, *, service=instances[0], page_lang="en", script="", **attributes):
        token = {} if seat is None else {"token": game.seat_tokens[seat]}
        attributes = {"game-id": game.id} | token | attributes
        markup = " ".join(f'{name}="{html.escape(value)}"' for name, value in attributes.items())
        page = PAGE.format(lang=page_lang, attributes=markup, script=script, service=service)
        player = new_player(service, fresh=True, viewport={"width": 360, "height": 700})
        player.profile.add_init_script(NO_STORAGE)
        player.expected_errors.append("Framing")
        player.page.goto(f"{site}/?{urlencode({'page': page})}")
        player.screen = player.page.frame_locator("iframe")
        return player

    return embed


def news(player, kind, count=1):
    """The details of the element's events of one kind, once there are so many."""

    def so_far():
        return [detail for each, detail in player.page.evaluate("news") if each == kind]

    player.wait_until(lambda: len(so_far()) >= count)
    return so_far()


def kinds(player):
    return [kind for kind, _ in player.page.evaluate("news")]


def test_two_instances_one_with_no_socket_play_a_private_ranked_game_and_its_rematch(
    embed, instances, api
):
    game = red_against_black(api, ranked=True, private=True, absence_seconds=600)
    while len(game.view()["moves"]) < 46:
        game.move(game.view()["legal_moves"]["cards"][0])
    actions = "rematch resign leave hint"
    north = embed(game, 0, actions=actions)
    south = embed(game, 1, actions=actions, service=instances[1])
    requests = north.record_requests()
    for player in north, south:
        player.screen.locator(".whose").click()  # Now the keyboard is the frame's.
        expect(player.screen.get_by_role("navigation").get_by_role("button")).to_have_text(
            ["Rules", "Resign"]
        )
        expect(player.button("Hint")).to_be_hidden()
    north.press("ArrowRight")

    end = play_hand(game, [north, south])

    assert news(north, "finished")[0]["version"] == end["version"]
    assert [len(view["moves"]) for view in news(north, "turn")] == [46, 48, 50]
    assert [len(view["moves"]) for view in news(south, "turn", 2)] == [47, 49]
    assert kinds(north)[:2] == ["ready", "turn"]
    assert not south.received_by_socket
    assert not any(view["seats"][0]["cards"] for view in news(south, "change"))
    north.button("Replay").click()
    expect(north.button("Next move")).to_be_visible()
    expect(north.button("Share")).to_be_hidden()
    expect(north.screen.get_by_role("link")).to_have_count(0)
    north.button("Back to the table").click()

    north.button("Rematch").click()
    expect(north.heading("Waiting for 1 player")).to_be_visible()
    south.button("Join the rematch").click()
    north.button("Deal the cards").click()

    for seat, player in enumerate([north, south]):
        expect(player.hand).to_have_count(26)
        [moved] = news(player, "rematch")
        assert moved == {
            "game_id": game.view()["next_game_id"],
            "token": ok(game.seat(seat).rematch())["token"],
        }
        expect(player.page.locator("sevens-table")).to_have_attribute("token", moved["token"])
        assert [view["id"] for view in news(player, "ready", 2)] == [game.id, moved["game_id"]]
        assert player.screen.locator("html").evaluate("touches") == 0
        assert player.page.evaluate("history.length") == 2
    assert not any(game.seat_tokens[0] in request.url for request in requests)

    south.button("Resign").click()
    expect(south.text("The game ends at once, and North wins.")).to_be_visible()
    south.answer("Resign")
    assert news(north, "finished", 2)[1]["ended_by"] == "resignation"


def test_it_offers_no_action_unless_asked_and_follows_its_attributes(embed, api):
    game, other = red_against_black(api), red_against_black(api)
    player = embed(game, 0)
    bar = player.screen.get_by_role("navigation").get_by_role("button")
    expect(player.hand).to_have_count(26)
    expect(bar).to_have_text(["Rules"])
    expect(player.button("Hint")).to_be_hidden()

    player.page.evaluate("table.setAttribute('actions', 'hint leave resign')")
    expect(bar).to_have_text(["Rules", "Resign", "Leave"])
    expect(player.button("Hint")).to_be_visible()

    player.page.evaluate(CHOOSE, [other.id, other.seat_tokens[1]])
    assert [(view["id"], view["you"]) for view in news(player, "ready", 2)] == [
        (game.id, 0),
        (other.id, 1),
    ]
    assert player.cards(".hand") == set(suits("CS"))

    player.page.evaluate("document.body.prepend(table)")  # A frame that is moved loads again.
    news(player, "ready", 3)
    player.button("Leave").click()
    player.button("Leave for good").click()
    player.wait_until(lambda: news(player, "change")[-1]["you"] is None)
    expect(player.text("Watching")).to_be_visible()
    assert "error" not in kinds(player)


def test_with_no_token_it_watches_and_offers_no_seat(embed, api):
    game = api.create(seats=[{"name": "North"}, {"open": True}])
    player = embed(game)

    expect(player.heading("Waiting for 1 player")).to_be_visible()
    expect(player.screen.get_by_role("button")).to_have_text(["Rules"])
    expect(player.screen.get_by_role("textbox")).to_have_count(0)
    game.change_seat(1, bot="random")
    game.play_hand()
    assert news(player, "finished")[0]["you"] is None
    expect(player.screen.get_by_role("link")).to_have_count(0)


def test_it_leaves_the_focus_with_someone_who_is_typing_in_the_page(embed, api):
    game = red_against_black(api)
    player = embed(game, 1)
    player.page.get_by_label("Chat").fill("Good ")
    news(player, "ready")

    game.move("7D")

    news(player, "turn")
    player.page.keyboard.type("luck")
    expect(player.page.get_by_label("Chat")).to_have_value("Good luck")


def test_the_page_is_told_what_is_wrong(embed, api):
    game, private = red_against_black(api), red_against_black(api, private=True)
    player = embed(game, token="wrong")
    expect(player.text("You have no seat in this game.")).to_be_visible()
    expect(player.screen.get_by_role("link")).to_have_count(0)
    for count, (game_id, token) in enumerate([(game.id, "ü"), (private.id, ""), ("gone", "")], 1):
        news(player, "error", count)
        player.page.evaluate(CHOOSE, [game_id, token])

    errors = news(player, "error", 4)
    codes = ["invalid_token", "invalid_token", "token_required", "game_not_found"]
    assert [error["code"] for error in errors] == codes
    assert all(error["detail"] for error in errors)
    assert set(kinds(player)) == {"error"}


def test_a_page_that_may_not_frame_the_table_is_told_so(embed, server, api, site):
    player = embed(red_against_black(api), 0, service=server.url)

    [error] = news(player, "error")

    assert error["code"] == "not_allowed"
    assert f"Add {site} to SEVENS_FRAME_ANCESTORS" in error["detail"]


def test_a_frame_that_fails_to_load_is_loaded_again(embed, api, instances):
    player = embed(red_against_black(api), 0)
    news(player, "ready")
    player.profile.set_offline(True)
    player.page.evaluate("document.body.prepend(table)")

    assert news(player, "error")[0]["code"] == "connection_failed"
    player.profile.set_offline(False)

    news(player, "ready", 2)
    assert {error["code"] for error in news(player, "error")} == {"connection_failed"}


def test_the_token_goes_to_no_other_origin_and_none_is_believed(embed, api, site):
    game = red_against_black(api)
    player = embed(game, 0)
    news(player, "ready")
    listener = """<script>
        window.heard = [];
        onmessage = ({ data }) => heard.push(data);
        for (const type of ["greeting", "finished"]) parent.postMessage({ type, choice: 2 }, "*");
    </script><p>Elsewhere</p>"""
    elsewhere = f"{site.replace('localhost', '127.0.0.1')}/?{urlencode({'page': listener})}"
    player.expected_errors.append("Failed to execute 'postMessage'")
    player.page.locator("iframe").evaluate("(frame, url) => frame.src = url", elsewhere)
    expect(player.screen.get_by_text("Elsewhere")).to_be_visible()

    player.page.evaluate("table.setAttribute('lang', 'de')")
    player.page.locator("iframe").evaluate("frame => frame.contentWindow.postMessage(1, '*')")

    player.wait_until(lambda: player.screen.locator("p").evaluate("heard"))
    assert player.screen.locator("p").evaluate("heard") == [1]
    assert "finished" not in kinds(player)


def test_it_takes_the_pages_language_texts_and_colours(embed, api):
    game = red_against_black(api)
    early = "table.messages = {'table.pass': '<b>Weiter</b>', 'no.such': 'x', 'table.rules': 7}"
    player = embed(game, 0, page_lang="de-AT", script=early, style="--sevens-felt: #234")
    expect(player.button("<b>Weiter</b>")).to_be_visible()
    expect(player.button("Regeln")).to_be_visible()

    def style(selector, name, part=None):
        read = "(element, [name, part]) => getComputedStyle(element, part)[name]"
        return player.screen.locator(selector).first.evaluate(read, [name, part])

    assert "rgb(34, 51, 68)" in style(".felt", "backgroundImage", "::after")
    player.page.add_style_tag(
        content="""body { --sevens-background: #fff; --sevens-accent: #004;
            --sevens-card-back: #010203; --sevens-font: "Courier New" }"""
    )
    expect(player.screen.locator("html")).to_have_css("background-color", "rgb(255, 255, 255)")
    assert style(".backs i", "backgroundColor") == "rgb(1, 2, 3)"
    assert style(".whose", "backgroundColor") == "rgb(0, 0, 68)"
    assert style(".whose", "fontFamily").startswith('"Courier New"')
    lightness = [
        re.search(r"oklch\(([\d.]+)", style(each, "color"))[1] for each in (".link", ".whose")
    ]
    assert float(lightness[0]) < 0.4 < 0.9 < float(lightness[1])

    player.page.evaluate("document.documentElement.lang = 'ja'")
    expect(player.button("ルール")).to_be_visible()
    player.page.evaluate("""() => {
        table.lang = "pl";
        table.messages = {"count.cards": {many: "{count} kart", other: "{count} karty"}};
    }""")
    expect(player.screen.get_by_role("img", name="26 kart", exact=True)).to_be_visible()
    expect(player.button("Rules")).to_be_visible()
    assert kinds(player) == ["ready", "turn"]


def test_any_page_can_import_the_client_and_play(new_player, site, server, instances):
    page = new_player(fresh=True).page
    page.goto(site)
    status = page.evaluate(
        """async ([withoutCors, url]) => {
            const { Sevens } = await import(`${withoutCors}/client.js`);
            const game = await new Sevens(url).createGame({ seats: [{}, { bot: "random" }] });
            return (await game.seat(0).run((view) => view.legal_moves.cards[0] ?? "pass")).status;
        }""",
        [instances[0], server.url],
    )
    assert status == "finished"
