"""Who is here, the bot that covers for someone who has gone, and resigning."""

from playwright.sync_api import expect

from tests.harness.api import Caller, first_legal, ok
from tests.web.player import red_against_black, suits


def test_a_table_made_here_covers_for_the_absent_unless_its_clock_is_for_slow_play(player, api):
    for clock, patience, absence in [
        ("None", 60, 30),
        ("5 minutes", 300, 30),
        ("24 hours", 86_400, None),
    ]:
        player.open("#setup").page.get_by_label("Turn clock").select_option(label=clock)
        player.button("Create the table").click()
        view = Caller(api, player.game_id).view()
        assert (view["patience_seconds"], view["absence_seconds"]) == (patience, absence)


def test_a_bot_covers_for_a_player_who_has_gone_until_they_are_back(new_player, no_sockets, api):
    seats = [{"name": "North"}, {"name": "South"}]
    game = api.create(seats=seats, absence_seconds=2, turn_seconds=300, patience_seconds=300)
    south, north = new_player(no_sockets).sit(game, 1), new_player().sit(game, 0)
    expect(south.heading("Ready to deal")).to_be_visible()
    expect(south.page.get_by_role("listitem").filter(has_text="North")).to_contain_text("Here")

    north.link("Sevens").click()  # The front page lists the game, and that is not being there.

    expect(south.heading("Waiting for North")).to_be_visible()
    expect(south.page.get_by_role("listitem").filter(has_text="North")).to_contain_text("Offline")
    game.deal(hands=[suits("DH"), suits("CS")])
    expect(south.page.get_by_role("log")).to_contain_text(
        "A bot played the 7 of diamonds for North"
    )
    north.page.reload()
    expect(north.link("With South")).to_contain_text("You are away")
    assert game.view()["seats"][0]["away"]

    north.link("With South").click()
    expect(south.page.get_by_role("log")).to_contain_text("North is back.")
    expect(south.seat(0).locator("[data-presence=here]")).to_be_visible()
    expect(north.button("Pass")).to_be_visible()


def test_not_even_the_creator_takes_the_time_on_a_players_clock(new_player, api):
    game = red_against_black(api, turn_seconds=300, patience_seconds=300)
    player = new_player(hurried=False)
    player.page.clock.install()
    player.sit(game, 1, as_creator=True)

    player.page.clock.fast_forward("04:59")

    expect(player.text("Waiting for North")).to_be_visible()
    expect(player.button("Bring in a bot")).to_be_hidden()


def test_the_creator_can_have_a_bot_cover_for_someone_whose_last_turn_ran_out(player, api):
    game = red_against_black(api, turn_seconds=1)
    player.sit(game, None, as_creator=True)
    expect(player.button("Bring in a bot")).to_be_visible()
    assert all(seat["missed_turns"] for seat in game.view()["seats"])


def test_a_page_left_open_steps_away_after_two_turns_have_run_out(player, api):
    game = red_against_black(api, turn_seconds=1)

    expect(player.sit(game).button("Take my seat back")).to_be_visible()

    assert [seat["away"] for seat in game.view()["seats"]] == [True, False]


def test_resigning_asks_first_and_the_bots_win_is_not_the_persons(new_player, api):
    seats = [{"name": name} for name in ("North", "East", "West")]
    game = api.create(seats=seats)
    spades = suits("S")
    ok(
        game.deal(
            hands=[suits("D") + spades[:5], suits("C") + spades[5:9], suits("H") + spades[9:]]
        )
    )
    north, east = new_player().sit(game, 0), new_player().sit(game, 1)
    north.button("Leave").click()
    north.answer("Resign")
    north.answer("Keep playing")
    assert game.view()["version"] == 1

    north.button("Leave").click()
    north.answer("Resign")
    expect(north.heading("Resign this game?")).to_be_visible()
    north.answer("Resign")

    expect(east.notice).to_have_text("North resigned.")
    expect(east.seat(0)).to_contain_text("Resigned")
    expect(north.text("You have resigned")).to_be_visible()
    for name in "Leave", "Pass":
        expect(north.button(name)).to_be_hidden()


def test_a_bot_never_wins_under_a_persons_name(player, api):
    def won_by_seat_0(take_over):
        game = api.create(seats=[{"name": name} for name in ("North", "East", "West")], seed=5)
        view = ok(game.deal())
        while view["seats"][0]["card_count"] > 1:
            view = ok(game.move(first_legal(view)))
        ok(take_over(game))
        assert game.play_hand()["winner"] == 0
        return game

    for take_over, headline in [
        (lambda game: game.resign(seat=0), "A bot wins the game in North’s seat"),  # noqa: RUF001
        (lambda game: game.change_seat(0, away=True), "A bot wins the game in North’s seat"),  # noqa: RUF001
        (lambda game: game.change_seat(0, bot="expert"), "Bot North wins the game"),
    ]:
        expect(player.watch(won_by_seat_0(take_over)).heading(headline)).to_be_visible()


def test_a_hand_stays_its_winners_when_a_bot_takes_the_seat_afterwards(player, api):
    game = red_against_black(api, rules={"hands_to_win": 2})
    game.play_hand()
    expect(player.sit(game, 1).heading("North wins hand 1")).to_be_visible()

    player.catch_up(ok(game.change_seat(0, bot="random", name=None))["game"]["version"])

    expect(player.heading("North wins hand 1")).to_be_visible()
