"""A replayed match as lines of plain text."""

from collections.abc import Iterator, Sequence

from sevens_cli.play import drawing
from sevens_cli.play.drawing import columns, face, faces
from sevens_cli.replay.game import RecordedGame
from sevens_cli.text import counted
from sevens_engine import HOST, GameView, view_of
from sevens_engine.cards import move_names, names
from sevens_engine.hand import Hand


def transcript(game: RecordedGame) -> Iterator[str]:
    """The rules, then each hand's deal, moves and result, then the score."""
    match, seats = game.match, _names(game, 0, 0)
    changed = [f"{rule} {value}" for rule, value in match.rules.changed().items()]
    yield f"{match.players} players. House rules: {', '.join(changed) or 'none'}."
    for number, hand in enumerate(game.hands, start=1):
        yield ""
        yield f"Hand {number}, {'stacked and ' * hand.stacked}dealt by {seats[hand.dealer]}:"
        yield from _cards_by_seat(hand.as_dealt(), seats)
        yield ""
        yield from _rounds(hand, seats)
        yield ""
        seats = _names(game, number, len(hand.history))
        ending = (
            "A resignation ends it" if hand.winner is None else f"{seats[hand.winner]} goes out"
        )
        yield f"{ending}, leaving:"
        yield from _cards_by_seat(hand.held, seats)
    yield ""
    yield from drawing.scores(view_of(match, HOST), seats)


def verdict(game: RecordedGame) -> Iterator[str]:
    """Who forfeited, who won, and exactly how much was checked."""
    match, hands, seats = game.match, game.hands, _names(game, 0, 0)
    for seat, fault in game.forfeits.items():
        where = f"at move {fault['move']} of hand {fault['hand']}"
        yield f"{seats[seat]} forfeited {where}. {fault.get('cause', '')!s:.2000}"
    if match.winner in game.forfeits:
        yield "A stand-in finished first, so nobody is credited with the game."
    elif match.winner is None:
        yield "The game is unfinished."
    else:
        yield _result(game.view(HOST, None, None))
    if not hands:
        yield "The record has no finished hand to check."
        return
    moves = sum(len(hand.history) for hand in hands)
    yield f"The record follows the rules: {counted(len(hands), 'hand')}, {moves} moves."
    stacked = [str(number) for number, hand in enumerate(hands, start=1) if hand.stacked]
    if match.seed_is_random:  # The record had no seed, so the replay made one up.
        yield "It has no seed, so the shuffle was not checked."
    elif stacked:
        yield f"Stacked, and so not checked against the seed: hand {', '.join(stacked)}."
    else:
        yield f'Every deal follows from the seed "{match.seed}".'


def position(view: GameView) -> Iterator[str]:
    """The layout, the cards that the view shows, and who is to move."""
    seats, moves = drawing.seat_names(view["seats"]), view["moves"]
    if moves and view["opener"] is not None:
        mover = seats[(view["opener"] + len(moves) - 1) % len(seats)]
        yield f"Hand {view['hand_number']}, after move {len(moves)}: {face(moves[-1])} by {mover}."
    else:
        yield f"Hand {view['hand_number']}, as dealt by {seats[view['dealer']]}."
    yield ""
    yield from drawing.rows(view["layout"])
    yield ""
    yield from columns(
        [
            [name, counted(seat["card_count"], "card"), faces(seat["cards"] or ())]
            for name, seat in zip(seats, view["seats"], strict=True)
        ]
    )
    yield ""
    yield from drawing.scores(view, seats)
    if view["turn"] is not None:
        legal = view["legal_moves"]["cards"] + ["pass"] * view["legal_moves"]["can_pass"]
        yield f"{seats[view['turn']]} is to move{f': {faces(legal)}' * bool(legal)}."
    elif view["winner"] is not None:
        yield _result(view)
    elif view["last_hand"]:
        yield f"{seats[view['last_hand']['winner']]} has gone out."


def _result(view: GameView) -> str:
    assert view["winner"] is not None
    how = " by resignation" * (view["ended_by"] == "resignation")
    return f"{drawing.player_names(view)[view['winner']]} wins{how}."


def _names(game: RecordedGame, hand: int, move: int) -> list[str]:
    names = drawing.seat_names([each._asdict() for each in game.occupants_at(hand, move)])
    return [name + " (resigned)" * has for name, has in zip(names, game.resigned, strict=True)]


def _cards_by_seat(held: Sequence[int], seats: Sequence[str]) -> Iterator[str]:
    pairs = zip(seats, held, strict=True)
    return columns([[seat, faces(names(cards))] for seat, cards in pairs if cards])


def _rounds(hand: Hand, seats: Sequence[str]) -> Iterator[str]:
    """A column a seat, from the opener. Each line starts with the number of its first move."""
    players = len(seats)
    moves = [face(move) for move in move_names(hand.history)]
    moves += [""] * (-len(moves) % players)
    heading = ["Move", *seats[hand.opener :], *seats[: hand.opener]]
    rounds = [[f"{n + 1:>4}", *moves[n : n + players]] for n in range(0, len(moves), players)]
    return columns([heading, *rounds])
