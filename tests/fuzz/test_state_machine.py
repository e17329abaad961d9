"""Legal and illegal commands from every kind of caller, compared with the naive referee."""

from copy import deepcopy
from uuid import uuid4

from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
)

from sevens_engine import replay
from tests.harness.api import batch_entry, code, ok
from tests.harness.house_rules import SHORT_MATCH, house_rules
from tests.referee import PACK, Referee

callers = st.sampled_from(["host", "on turn", "spectator", "impostor", *range(6)])
seats = st.integers(0, 5)
versions = st.sampled_from([None, "current", "stale"])


class Table(RuleBasedStateMachine):
    def __init__(self, api):
        super().__init__()
        self.api = api

    @initialize(
        players=st.integers(2, 6),
        game_seed=st.text("abc七", min_size=1, max_size=3),  # The empty one is a random seed.
        rules=house_rules(voluntary_passes=2, **SHORT_MATCH),
    )
    def create(self, players, game_seed, rules):
        self.host = self.api.create(players=players, seed=game_seed, rules=rules)
        self.referee = Referee(players, game_seed, **rules)
        self.tokens = list(self.host.seat_tokens)
        self.dead_token = self.api.create().token
        self.version = 0
        self.applied = []
        self.positions = {}

    def caller(self, who):
        """A caller, its seat, and the code that refuses it whatever it asks."""
        if who == "host":
            return self.host, None, None
        if who == "spectator":
            return self.host.spectator(), None, "token_required"
        seat = (
            (self.referee.turn or 0) if who in ("on turn", "impostor") else who % len(self.tokens)
        )
        if who == "impostor" or self.tokens[seat] is None:
            return self.host.holding(self.dead_token), None, "invalid_token"
        return self.host.holding(self.tokens[seat]), seat, None

    def expected_version(self, version):
        return {None: None, "current": self.version, "stale": self.version + 1}[version]

    def write(self, caller, send, *refusals):
        """Send a write, which the first refusal that applies must stop. Its body, if none does."""
        key = str(uuid4())
        response = send(key)
        if refusal := next(filter(None, refusals), None):
            assert code(response) == refusal
            return None
        self.version += 1
        self.applied.append((caller.token, lambda: send(key)))
        return ok(response)

    def moved(self, move):
        self.referee.move(move)
        self.version += {"playing": 0, "hand_over": 1, "finished": 2}[self.referee.status]

    @rule(
        who=callers, version=versions, stack=st.none() | st.permutations(PACK), short=st.booleans()
    )
    def deal(self, who, version, stack, short):
        caller, seat, turned_away = self.caller(who)
        players, status = self.referee.players, self.referee.status
        hands = stack and [stack[short:][first::players] for first in range(players)]
        body = {"hands": hands, "expected_version": self.expected_version(version)}
        if self.write(
            caller,
            lambda key: caller.deal(key=key, **body),
            turned_away,
            hands and seat is not None and "forbidden",
            version == "stale" and "stale_version",
            {"finished": "game_finished", "playing": "hand_in_play"}.get(status),
            None in self.tokens and "seats_open",
            hands and short and "misdeal",
        ):
            self.referee.deal(hands)

    @rule(
        who=callers,
        version=versions,
        named=st.none() | seats,
        move=st.integers(0, 9) | st.sampled_from(["pass", *PACK]),
    )
    def move(self, who, version, named, move):
        caller, seat, turned_away = self.caller(who)
        if isinstance(move, int):
            legal = self.referee.legal_moves() or ["pass"]
            move = legal[move % len(legal)]
        body = {"seat": named, "expected_version": self.expected_version(version)}
        if self.write(
            caller,
            lambda key: caller.move(move, key=key, **body),
            turned_away,
            seat is not None and named not in (None, seat) and "forbidden",
            version == "stale" and "stale_version",
            self.referee.refusal(move, named if seat is None else seat),
        ):
            self.moved(move)

    @precondition(lambda self: self.referee.status != "finished" and None not in self.tokens)
    @rule(turns=st.integers(1, 40), choice=st.integers(0, 9))
    def play_on(self, turns, choice):
        """Legal moves, in batches of one, so that games reach their ends."""
        if self.referee.status != "playing":
            self.deal("on turn", "current", None, False)
        for _ in range(turns):
            if legal := self.referee.legal_moves():
                move = legal[choice % len(legal)]
                entry = batch_entry(self.caller("on turn")[0], move, self.version)
                [result] = ok(self.api.post("/v1/moves", json={"moves": [entry]}))["results"]
                mover = self.referee.turn
                self.version += 1
                self.moved(move)
                self.referee.check(result["game"], sees=[mover])

    @rule(who=callers, target_seat=seats, change=st.sampled_from(["name", "open", "new_token"]))
    def change_seat(self, who, target_seat, change):
        caller, seat, turned_away = self.caller(who)
        target = target_seat % len(self.tokens)
        body = {change: "A name" if change == "name" else True}
        if changed := self.write(
            caller,
            lambda key: caller.change_seat(target, key=key, **body),
            turned_away,
            seat is not None and (seat != target or change == "new_token") and "forbidden",
            change != "new_token" and self.referee.status == "finished" and "game_finished",
            change == "open" and self.referee.status == "playing" and "hand_in_play",
        ):
            old = self.tokens[target]
            assert (changed["token"] == old) == (change == "name" or old is None)
            if changed["token"] != old:
                self.dead_token, self.tokens[target] = old, changed["token"]
                self.applied = [each for each in self.applied if each[0] != old]

    @rule()
    def join(self):
        stranger = self.host.spectator()
        if joined := self.write(
            stranger,
            lambda key: stranger.join(key=key),
            self.referee.status == "finished" and "game_finished",
            None not in self.tokens and "table_full",
        ):
            assert joined["seat"] == self.tokens.index(None)
            self.tokens[joined["seat"]] = joined["token"]
            self.applied.pop()  # Its repeat is refused once the seat changes hands.

    @precondition(lambda self: self.applied)
    @rule(which=st.integers(0, 99))
    def repeat(self, which):
        _, send_again = self.applied[which % len(self.applied)]
        assert send_again().headers["Idempotent-Replayed"] == "true"

    @rule(who=callers)
    def look(self, who):
        caller, seat, turned_away = self.caller(who)
        if turned_away == "invalid_token":
            assert code(caller.get()) == turned_away
        else:
            self.referee.check(caller.view(), sees=range(6) if who == "host" else {seat} - {None})
            assert replay(caller.record()).hands_won == self.referee.hands_won

    @rule(who=callers, bot=st.sampled_from(["random", "heuristic"]))
    def hint(self, who, bot):
        caller, seat, turned_away = self.caller(who)
        answer = caller.get("/hint", bot=bot)
        if refusal := (
            turned_away
            or (self.referee.status != "playing" and "no_hand_in_play")
            or (seat not in (None, self.referee.turn) and "not_your_turn")
        ):
            assert code(answer) == refusal
        else:
            assert ok(answer)["version"] == self.version
            assert ok(answer)["move"] in self.referee.legal_moves()

    @rule(who=callers, which=st.integers(0, 99))
    def fork(self, who, which):
        caller, seat, turned_away = self.caller(who)
        version = [*self.positions][which % len(self.positions)]
        answer = caller.send("/fork", at_version=version)
        if refusal := turned_away or (seat is not None and "forbidden"):
            assert code(answer) == refusal
        else:
            then = self.positions[version]
            then.check(ok(answer)["game"], sees=range(6))
            assert replay(self.api.host_of(ok(answer)).record()).hands_won == then.hands_won

    @invariant()
    def the_host_sees_what_the_referee_does(self):
        view = self.host.view()
        assert view["version"] == self.version
        self.referee.check(view, sees=range(6))
        self.positions[self.version] = deepcopy(self.referee)


def test_the_api_agrees_with_the_referee(api, run_machine):
    run_machine(lambda: Table(api), examples=40)
