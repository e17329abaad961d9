"""Checks an archive by working out its totals and ratings again, with none of its code."""

from collections import Counter, defaultdict

from openskill.models import PlackettLuce

from sevens_engine import replay
from sevens_service.history.ratings import MODEL


def check_archive(app, winners):
    """`winners` has the winning seat of each game that the app has finished, by its id."""
    results = app.results(after=0, limit=200)
    assert [each["seq"] for each in results] == [*range(1, len(winners) + 1)]
    assert {each["game_id"]: each["winner"] for each in results} == winners
    for result in results[:: len(results) // 10 + 1]:
        record = app.get(f"/v1/results/{result['game_id']}").json()["record"]
        assert (record["id"], replay(record).winner) == (result["game_id"], result["winner"])

    totals = defaultdict(Counter)
    for result in results:
        for user_id, player in _users(result).items():
            totals[user_id].update(games=1, wins=int(player["won"]), left=int(player["left"]))
    for user_id, counts in totals.items():
        assert app.stats(user_id) == {"user_id": user_id, **counts}

    for name in {each["leaderboard"] for each in results} - {None}:
        shown = app.leaderboard(name, limit=7)
        assert [each["rank"] for each in shown] == sorted(each["rank"] for each in shown)
        counted = _standings([each for each in results if each["leaderboard"] == name])
        fields = "rank", "rating", "games", "wins"
        assert {each["user_id"]: tuple(map(each.get, fields)) for each in shown} == counted
        assert len(shown) == len(counted)


def _users(result):
    users = {}
    for player in result["players"]:
        if player["user_id"] and not (player["left"] and player["user_id"] in users):
            users[player["user_id"]] = player
    return users


def _standings(results):
    model = PlackettLuce(beta=MODEL.beta, tau=MODEL.tau, gamma=MODEL.gamma)
    skills, games, wins = defaultdict(model.rating), Counter(), Counter()
    for users in map(_users, results):
        games.update(users.keys())
        wins.update(user_id for user_id, player in users.items() if player["won"])
        if len(users) > 1:
            places = [2 if each["left"] else 0 if each["won"] else 1 for each in users.values()]
            rated = model.rate([[skills[user_id]] for user_id in users], ranks=places)
            skills.update({user_id: new for user_id, [new] in zip(users, rated, strict=True)})
    ratings = {user_id: round(100 * skills[user_id].ordinal()) / 100 for user_id in games}
    return {
        user_id: (
            1 + sum(each > own for each in ratings.values()),
            own,
            games[user_id],
            wins[user_id],
        )
        for user_id, own in ratings.items()
    }
