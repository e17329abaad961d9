"""Games that mention a user, and every answer that could show it."""

import json

from tests.harness.api import ok


def fork(host, **body):
    return host.api.host_of(ok(host.send("/fork", **body)))


def rematch(host):
    answer = ok(host.rematch())
    return host.api.host_of(
        {"game": answer["game"], "host_token": answer["token"], "seat_tokens": ()}
    )


def leave_traces(app, user_id, board):
    """Games that mention a user in every way that one can. Each of their names starts `Secret`."""
    own, rival = {"user_id": user_id, "name": "Secret 1"}, {"user_id": "rival", "name": "Rival"}

    def new(*seats, **options):
        return app.create(seats=seats, **{"auto_deal": True} | options)

    renamed = new(own, rival, leaderboard=board)
    ok(renamed.change_seat(0, name="Secret 2"))
    ok(renamed.resign(seat=1))
    handed_over = new(own, rival)
    ok(handed_over.change_seat(0, bot="random"))
    ok(handed_over.change_seat(1, bot="random"))
    replaced = new(own, rival, leaderboard=board)
    ok(replaced.change_seat(0, user_id="heir", name="Heir"))
    ok(replaced.resign(seat=0))
    resigned = new(own, rival, {})
    ok(resigned.resign(seat=0))
    visited = new({"open": True}, {"open": True})
    ok(visited.join(user_id=user_id, name="Secret 3"))
    ok(visited.change_seat(0, open=True))
    dropped = new(own | {"reserved": True}, rival, {}, auto_deal=False)
    ok(dropped.deal(open_seats="drop"))
    games = [renamed, handed_over, replaced, resigned, visited, dropped, new(own, rival)]
    forked = fork(renamed)
    forked.play_hand()
    games += rematch(renamed), rematch(handed_over), forked, fork(replaced, at_version=1)
    return [*games, fork(forked), fork(dropped, at_version=0), rematch(forked)]


def every_answer(app, games, board=None):
    answers = [app.each("/v1/games", "games", limit=200)]
    for host in games:
        answers += host.view(), host.events(), host.record(), host.text()
        answers.append(ok(host.send("/fork", at_version=0)))
    if board:
        answers += app.results(limit=200), app.leaderboard(board)
        answers += (app.get(f"/v1/results/{host.id}").json() for host in games)
    return json.dumps(answers)
