"""Getting a table started: whoever came, the creator's say over the seats, and quick match."""

import pytest
from playwright.sync_api import expect

from tests.harness.api import Api, Caller, ok
from tests.harness.processes import Server

OPEN = {"open": True}


def occupants(game):
    return [seat["name"] or seat["bot"] for seat in game.view()["seats"]]


def test_three_people_start_a_table_for_five_and_each_keeps_their_own_cards(new_player, api):
    game = api.create(seats=[{"name": "North"}, OPEN, {"name": "East"}, OPEN, {"name": "West"}])
    people = [new_player().sit(game, seat, as_creator=seat == 0) for seat in (0, 2, 4)]
    expect(people[1].heading("Waiting for 2 players")).to_be_visible()
    expect(people[1].button("Start with 3")).to_be_hidden()

    people[0].button("Start with 3").click()

    view = game.view(after=0, wait=30)
    assert occupants(game) == ["North", "East", "West"]
    for seat, person in zip(view["seats"], people, strict=True):
        person.catch_up(view["version"])
        assert person.cards(".hand") == set(seat["cards"])
        expect(person.page.locator(".seat")).to_have_count(3)
        expect(person.page.locator(".seat.yours")).to_contain_text(seat["name"])


@pytest.mark.parametrize(
    ("choice", "seated"),
    [("Start with 2", ["North", "East"]), ("Start with bots", ["North", "heuristic", "East"])],
)
def test_after_a_while_a_guest_can_start_without_the_creator(player, api, choice, seated):
    game = api.create(seats=[{"name": "North"}, OPEN, {"name": "East"}], patience_seconds=2)

    player.sit(game, 2).button(choice).click()

    expect(player.hand.first).to_be_visible()
    assert occupants(game) == seated


def test_a_guest_is_told_how_long_the_table_waits(player, api):
    player.sit(api.create(seats=[{}, {}, OPEN], patience_seconds=600), 1)

    expect(player.text("If nobody else comes, you can start in 10 minutes.")).to_be_visible()
    expect(player.button("Start with 2")).to_be_hidden()
    player.sit(api.create(seats=[{}, {}, OPEN], patience_seconds=86_400), 1)
    expect(player.text("Whoever set up this table can start without the others.")).to_be_visible()


def test_a_late_friend_is_told_that_it_is_full_and_the_creator_makes_room(new_player, api):
    game = api.create(seats=[{"name": "North"}, OPEN, {"bot": "random"}])
    creator, late = new_player().sit(game, as_creator=True), new_player().watch(game)
    late.page.get_by_label("Your name").fill("West")

    game.spectator().join(name="East")

    expect(late.heading("This table is full")).to_be_visible()
    creator.button("Remove Coral bot from seat 3").click()
    late.button("Take a seat").click()
    expect(late.heading("Ready to deal")).to_be_visible()
    assert occupants(game) == ["North", "East", "West"]


def test_the_creator_clears_the_seat_of_someone_who_joined_twice(new_player, api):
    game = api.create(seats=[{"name": "North"}, {"name": "East"}, {"name": "East"}])
    creator, twice = new_player().sit(game, as_creator=True), new_player().sit(game, 2)
    expect(twice.button("Remove East from seat 2")).to_be_hidden()

    creator.button("Remove East from seat 3").click()
    expect(creator.heading("Remove East?")).to_be_visible()
    assert occupants(game) == ["North", "East", "East"]
    creator.answer("Remove")
    expect(twice.notice).to_contain_text("Your seat has changed hands")
    creator.button("Expert bot for seat 3").click()

    expect(creator.heading("Ready to deal")).to_be_visible()
    assert occupants(game) == ["North", "East", "expert"]


def test_the_creator_can_make_room_between_hands(player, api):
    game = api.create(seats=[{}, {}, {"bot": "random"}], rules={"hands_to_win": 3})
    game.play_hand()

    player.sit(game, as_creator=True).button("Change seats").click()
    player.button("Back").click()
    player.button("Change seats").click()
    player.button("Remove Coral bot from seat 3").click()
    expect(player.heading("Waiting for 1 player")).to_be_visible()
    game.spectator().join(name="Late")
    player.button("Deal the cards").click()

    expect(player.text("Hand 2 · First to 3")).to_be_visible()
    expect(player.seat(2)).to_contain_text("Late")


def hold_seat_changes(player):
    held = []
    player.page.route("**/seats/*", lambda route: held.append(route), times=2)
    return held


def test_two_bots_added_at_once_on_a_slow_link_both_sit(player, api):
    game = api.create(seats=[{"name": "North"}, OPEN, OPEN, OPEN])
    held = hold_seat_changes(player.sit(game, as_creator=True))

    player.button("Random bot for seat 2").click()
    player.button("Expert bot for seat 3").click()
    player.wait_until(lambda: len(held) == 2)
    for route in held:
        route.continue_()

    expect(player.heading("Waiting for 1 player")).to_be_visible()
    expect(player.notice).to_be_empty()
    assert occupants(game) == ["North", "random", "expert", None]


def test_a_bot_on_a_slow_link_does_not_evict_someone_who_has_just_joined(player, api):
    game = api.create(seats=[{"name": "North"}, OPEN])
    held = hold_seat_changes(player.sit(game, as_creator=True))
    player.button("Random bot for seat 2").click()
    player.wait_until(lambda: held)

    game.spectator().join(name="East")
    held[0].continue_()

    expect(player.notice).to_contain_text("Seat 2 changed before your request arrived")
    assert occupants(game) == ["North", "East"]


@pytest.fixture
def own_api():
    """A server with nobody else in its queue."""
    with Server() as server, Api(server.url) as api:
        yield api


def stranger(new_player, api, start_after_seconds):
    """Someone at the front page, whose quick match has this countdown in place of 15 s."""

    def replace_countdown(route):
        before, after = route.fetch().text().split("start_after_seconds: 15,")
        script = f"{before}start_after_seconds: {start_after_seconds},{after}"
        route.fulfill(body=script, content_type="text/javascript")

    player = new_player(str(api.base_url))
    player.page.route("**/play/joining.js", replace_countdown)
    return player.open()


def test_strangers_meet_by_quick_match(new_player, own_api):
    one, other = (stranger(new_player, own_api, 3600) for _ in range(2))

    one.button("Play with anyone").click()
    with other.page.expect_request("**/quick-match") as asked:
        other.button("Play with anyone").click()

    expect(one.heading("Looking for players")).to_be_visible()
    expect(one.text("The game starts in")).to_be_visible()
    expect(one.text("Send this link")).to_be_hidden()
    for _ in range(2):
        ok(own_api.post("/v1/quick-match", json=asked.value.post_data_json))
    for person in one, other:
        expect(person.hand).to_have_count(13)
    assert one.game_id == other.game_id
    assert not one.cards(".hand") & other.cards(".hand")


def test_bots_fill_a_quick_match_when_its_countdown_ends(new_player, own_api):
    player = stranger(new_player, own_api, 1)

    player.button("Play with anyone").click()

    expect(player.hand).to_have_count(13)
    assert occupants(Caller(own_api, player.game_id)) == [None, *["heuristic"] * 3]


def test_neither_a_lost_answer_nor_a_second_press_takes_a_second_seat(new_player, own_api):
    player = stranger(new_player, own_api, 3600)
    lost = player.lose_first_answer("**/quick-match", then_hang=True)
    player.button("Play with anyone").click()
    player.wait_until(lambda: lost)

    player.page.reload()
    expect(player.heading("Looking for players")).to_be_visible()
    player.link("Sevens").click()
    player.button("Play with anyone").click()

    assert player.game_id == lost[0].json()["game"]["id"]
    seats = ok(own_api.get(f"/v1/games/{player.game_id}"))["seats"]
    assert sum(not seat["open"] and not seat["bot"] for seat in seats) == 1

    player.button("Leave the queue").click()
    expect(player.button("Play with anyone")).to_be_visible()
    assert player.notice.text_content() == ""
    assert all(
        seat["open"] for seat in Caller(own_api, lost[0].json()["game"]["id"]).view()["seats"]
    )
