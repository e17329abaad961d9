"""What one viewer may see of a match.

A view is built by naming what the viewer may know, never by deleting from the whole position.
It shares nothing with the match, so changing it does no harm.
"""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from reprlib import repr as brief
from typing import Final, Literal, NamedTuple, TypeAlias

from sevens_engine.cards import move_names, name, names, names_by_suit
from sevens_engine.checks import plain_int
from sevens_engine.errors import Malformed
from sevens_engine.match import BaseMatch, HandResult
from sevens_engine.rules import HouseRules, RulesView
from sevens_engine.shapes import GameView, HandResultView, LegalMovesView, OccupantView, SeatView
from sevens_engine.shuffle import digest

HOST: Final = "host"
SPECTATOR: Final = "spectator"
Viewer: TypeAlias = int | Literal["host", "spectator"]
"""A seat's number, `HOST` or `SPECTATOR`."""


LOCAL: Final = "local"
"""The id of a game with no server."""
EPOCH, NEVER = "1970-01-01T00:00:00Z", "9999-12-31T23:59:59Z"
"""When such a game was created, and when it expires."""


class Occupant(NamedTuple):
    """Who sits in a seat: a person, a built-in bot, or nobody yet."""

    name: str | None = None
    bot: str | None = None
    open: bool = False


class Person(NamedTuple):
    """What a table knows of the person in a seat, besides the name."""

    away: bool = False
    """Whether `heuristic` is playing the seat's turns for now."""
    missed_turns: int = 0
    """How many of the seat's turns were played for it."""
    user_id: str | None = None
    reserved: bool = False
    """Whether the seat is kept for this person, who has not yet agreed to play."""
    resigned: bool = False
    gone_at: int | None = None
    """In a game with presence: since when the seat has not been connected."""
    connections: tuple[str, ...] = ()
    """The ids under which workers hold the seat connected."""
    is_absent: bool = False
    """Whether it is away because it was not connected, and not by anyone's choice."""
    timeouts_in_a_row: int = 0
    """Counted in a ranked game alone."""
    has_moved: bool = False
    """Noted in a quick match alone."""


DEFAULT_PERSON = Person()


class Options(NamedTuple):
    """What the creator of a table chose, besides the house rules and the seats."""

    auto_deal: bool = False
    auto_pass: bool = False
    turn_seconds: int | None = None
    metadata: Mapping[str, str] = {}
    patience_seconds: int | None = None
    absence_seconds: int | None = None
    ranked: bool = False
    private: bool = False
    leaderboard: str | None = None


class ViewContext(NamedTuple):
    """The fields of a view that a match does not hold. The defaults suit a game with no server."""

    id: str = LOCAL
    version: int = 0
    occupants: Sequence[Occupant] = ()
    people: Sequence[Person] = ()
    options: Options = Options()
    turn_deadline: str | None = None
    patience_deadline: str | None = None
    start_deadline: str | None = None
    next_game_id: str | None = None
    created_at: str = EPOCH
    expires_at: str = NEVER
    tag: str | None = None
    for_app: bool = False
    """Whether to show the creator's own labels, such as `tag`, to a viewer who is not the host."""


_NO_SERVER = ViewContext()


def view_of(match: BaseMatch, viewer: Viewer, table: ViewContext = _NO_SERVER) -> GameView:
    """The match as a seat, the host or a spectator sees it."""
    viewer = checked_viewer(match, viewer)
    hand, options = match.hand, table.options
    clubs, diamonds, hearts, spades = names_by_suit(hand.layout if hand else 0)
    is_host = viewer == HOST
    is_owner = is_host or table.for_app
    return {
        "id": table.id,
        "status": match.status,
        "version": table.version,
        "you": viewer if isinstance(viewer, int) else None,
        "rules": rules_view(match.rules),
        "auto_deal": options.auto_deal,
        "auto_pass": options.auto_pass,
        "turn_seconds": options.turn_seconds,
        "patience_seconds": options.patience_seconds,
        "absence_seconds": options.absence_seconds,
        "ranked": options.ranked,
        "private": options.private,
        "leaderboard": options.leaderboard if is_owner else None,
        "metadata": dict(options.metadata) if is_owner else None,
        "tag": table.tag if is_owner else None,
        "hand_number": match.hand_number,
        "dealer": match.dealer,
        "stacked": hand.stacked if hand else False,
        "opener": hand.opener if hand else None,
        "turn": match.turn,
        "turn_deadline": table.turn_deadline,
        "patience_deadline": table.patience_deadline,
        "start_deadline": table.start_deadline,
        "layout": {"clubs": clubs, "diamonds": diamonds, "hearts": hearts, "spades": spades},
        "moves": move_names(hand.history) if hand else [],
        "seats": _seats(match, viewer, table, is_owner),
        "legal_moves": legal_moves_view(match, viewer),
        "last_hand": result_view(match.last_hand) if match.last_hand else None,
        "winner": match.winner,
        "ended_by": match.ended_by,
        "next_game_id": table.next_game_id,
        "seed": visible_seed(match, viewer),
        "seed_sha256": _seed_sha256(match.seed) if is_host or match.seed_is_random else None,
        "created_at": table.created_at,
        "expires_at": table.expires_at,
    }


def seat_view(public: GameView, match: BaseMatch, seat: int) -> GameView:
    """A seat's view, made by adding to the spectator's. The two share their other parts."""
    view, hand = public.copy(), match.hand
    own = public["seats"][seat].copy()
    own["cards"] = names(hand.held[seat]) if hand else []
    own["passes_left"] = hand.passes_left[seat] if hand else match.rules.voluntary_passes
    view["you"], view["seats"] = seat, public["seats"].copy()
    view["seats"][seat] = own
    if seat == public["turn"]:
        view["legal_moves"] = legal_moves_view(match, seat)
    return view


def checked_viewer(match: BaseMatch, viewer: Viewer) -> Viewer:
    """The viewer, with a seat as an `int`. Raises `Malformed` if the match has no such viewer."""
    if not isinstance(match, BaseMatch):
        raise Malformed(f"match must be a Match, not {brief(match)}.")
    if type(viewer) is int:
        if 0 <= viewer < match.players:
            return viewer
    elif isinstance(viewer, str):
        if viewer in (HOST, SPECTATOR):
            return viewer
    elif type(seat := plain_int(viewer)) is int:
        return checked_viewer(match, seat)
    raise Malformed(
        f"viewer must be a seat from 0 to {match.players - 1}, HOST or SPECTATOR,"
        f" not {brief(viewer)}."
    )


def legal_moves_view(match: BaseMatch, viewer: Viewer) -> LegalMovesView:
    """The viewer's own options: the turn's for the host, and none off turn."""
    turn = match.turn
    if turn is None or viewer not in (HOST, turn):
        return {"cards": [], "can_pass": False}
    hand = match.hand_in_play()
    return {"cards": names(hand.legal), "can_pass": hand.may_pass}


def visible_seed(match: BaseMatch, viewer: Viewer) -> str | None:
    """A chosen seed may be in use at other tables, so only a random one is ever made public."""
    public = match.seed_is_random and match.status == "finished"
    return match.seed if public or viewer == HOST else None


def rules_view(rules: HouseRules) -> RulesView:
    """The house rules, which everyone may see."""
    return rules.by_name()  # type: ignore[return-value]


def occupant_view(occupant: Occupant) -> OccupantView:
    """Who sits in a seat, which everyone may see."""
    return {"name": occupant.name, "bot": occupant.bot, "open": occupant.open}


def is_connected(person: Person) -> bool:
    """Whether a person is at the table. Without presence, all who have taken their seats are."""
    return person.gone_at is None and not person.reserved


def result_view(result: HandResult) -> HandResultView:
    """A finished hand's result, which everyone may see."""
    return {
        "hand_number": result.hand_number,
        "winner": result.winner,
        "last_card": name(result.last_card),
        "cards_left": [names(cards) for cards in result.cards_left],
        "points": list(result.points),
    }


@lru_cache(maxsize=4096)
def _seed_sha256(seed: str) -> str:
    return digest(seed).hex()


def _seats(match: BaseMatch, viewer: Viewer, table: ViewContext, is_owner: bool) -> list[SeatView]:
    hand, players = match.hand, match.players
    held = hand.held if hand else [0] * players
    passes_left = hand.passes_left if hand else [match.rules.voluntary_passes] * players
    people = table.people or [DEFAULT_PERSON] * players
    is_host = viewer == HOST
    seats: list[SeatView] = []
    for seat, (own_name, bot, is_open) in enumerate(table.occupants or [Occupant()] * players):
        person = people[seat]
        has_presence = table.options.absence_seconds and not (bot or is_open)
        shown = is_host or viewer == seat
        seats.append(
            {
                "seat": seat,
                "name": own_name,
                "bot": bot,
                "open": is_open,
                "user_id": person.user_id if is_owner else None,
                "reserved": person.reserved,
                "connected": is_connected(person) if has_presence else None,
                "away": person.away,
                "resigned": person.resigned,
                "missed_turns": person.missed_turns,
                "card_count": held[seat].bit_count(),
                "cards": names(held[seat]) if shown else None,
                "passes_left": passes_left[seat] if shown else None,
                "hands_won": match.hands_won[seat],
                "points": match.points[seat],
            }
        )
    return seats
