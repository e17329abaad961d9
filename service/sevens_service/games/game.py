"""A game: a table on a server, with an id, tokens, an app and an expiry time."""

from dataclasses import dataclass, field
from hmac import compare_digest

from sevens_engine import HOST, SPECTATOR, GameView
from sevens_engine.events import Millis, to_the_second
from sevens_engine.views import ViewContext, Viewer, view_of
from sevens_service.games import tokens
from sevens_service.games.roster import RosteredTable
from sevens_service.games.tokens import SeatGrant


@dataclass(kw_only=True)
class Game(RosteredTable):
    """A table, and what the service adds to it. It does no I/O."""

    id: str
    secret: bytes = field(repr=False)
    """The key from which the game's tokens are derived."""
    creator: bytes
    """Whose rate limit a rematch counts against."""
    holders: list[int]
    """For each seat, a number that identifies its holder. Changing it revokes the seat's token."""
    created_at: Millis
    token_seats: list[int] | None = None
    """Once seats have been dropped: for each seat, the number that its token was issued under."""
    tag: str | None = None
    is_keyed: bool = False
    """Of a quick match: whether it was made with an API key."""
    changed_at: Millis = 0
    expires_at: Millis = 0
    seat_changes: dict[str, int] = field(default_factory=dict)
    """How many each sender has made."""
    next_game_id: str | None = None
    final_holders: list[int] | None = None
    """The holders at the game's end, once any has been given a new token since."""
    log_checksum: int = 0
    """Of the log so far. It tells whether a later version follows from this one."""
    pending_result: str | None = None
    """While its result is not in the archive, the `game_id` that it will have there.

    The game does not expire meanwhile. If the id is not its own, it is a deleted game's copy.
    """

    def copy(self) -> "Game":
        """A game that can be changed without changing this one. It has no new events yet."""
        game = object.__new__(Game)
        game.__dict__ = self.__dict__.copy()
        game.match, game.new_events = self.match.copy(), []
        game.occupants, game.people = self.occupants.copy(), self.people.copy()
        game.holders, game.seat_changes = self.holders.copy(), self.seat_changes.copy()
        game.token_seats = self.token_seats and self.token_seats.copy()
        return game

    def viewer(self, token: str | None) -> Viewer | None:
        """Whose token this is. With no token it is a spectator's, and a wrong one gives None."""
        if token is None:
            return SPECTATOR
        if not token.isascii():
            return None
        named = tokens.seat_named_by(token)
        if named is None:
            return HOST if compare_digest(token, self.host_token()) else None
        for seat, issued_as in enumerate(self.token_seats or range(len(self.holders))):
            if issued_as == named and compare_digest(token, self.seat_token(seat) or ""):
                return seat
        return None

    def host_token(self) -> str:
        """The host's token."""
        return tokens.host_token(self.secret)

    def seat_token(self, seat: int) -> str | None:
        """The token of a seat's present holder. None if it is open, reserved or a bot's."""
        occupant = self.occupants[seat]
        if occupant.bot or occupant.open or self.people[seat].reserved:
            return None
        return tokens.seat_token(self.secret, self.grant(seat))

    def grant(self, seat: int) -> SeatGrant:
        """What identifies a seat's present holder, even after the seat's number changes."""
        return SeatGrant(self.token_seats[seat] if self.token_seats else seat, self.holders[seat])

    def seat_of(self, grant: SeatGrant) -> int | None:
        """Where a holder sits now. None if the seat has changed hands, or was dropped."""
        return next((seat for seat in range(len(self.holders)) if self.grant(seat) == grant), None)

    def seat_of_user(self, user_id: str | None) -> int | None:
        """The seat that has this `user_id`, if any."""
        seats = (seat for seat, person in enumerate(self.people) if person.user_id == user_id)
        return next(seats, None) if user_id else None

    def revoke_token(self, seat: int) -> None:
        """Give a seat a new holder."""
        if self.match.status == "finished":
            self.final_holders = self.final_holders or self.holders.copy()
        self.seat_changes.pop(str(self.grant(seat)), None)
        self.holders[seat] = tokens.new_holder()
        if self.token_seats:
            self.token_seats[seat] = seat

    def vacate(self, seat: int, now: Millis) -> None:
        self.revoke_token(seat)
        super().vacate(seat, now)

    def keep_seats(self, kept: list[int]) -> None:
        self.token_seats = [self.grant(seat).seat for seat in kept]
        self.holders = [self.holders[seat] for seat in kept]
        super().keep_seats(kept)

    @property
    def revision(self) -> tuple[int, int]:
        """It rises with every commit."""
        return self.version, self.presence_changes

    def differs_in_presence(self, earlier: "Game") -> bool:
        """Whether other seats are connected than in an earlier state of the same version."""
        return any(
            now.gone_at != then.gone_at
            for now, then in zip(self.people, earlier.people, strict=True)
        )

    def renew(self, now: Millis, ttl: int) -> None:
        """Note a change. The game lasts `ttl` seconds past it, or past a deadline yet to come."""
        start = self.start.deadline if self.start else 0
        self.changed_at = now
        self.restarts_late_turns = True  # A game of format 1 gets its timer with this change.
        self.expires_at = max(now, self.deadline or 0, start) + 1000 * ttl

    def view(self, viewer: Viewer) -> GameView:
        return view_of(self.match, viewer, self._context())

    def app_view(self) -> GameView:
        """The spectator's view, with the app's own labels."""
        return view_of(self.match, SPECTATOR, self._context()._replace(for_app=True))

    def _context(self) -> ViewContext:
        created_at, expires_at = to_the_second(self.created_at), to_the_second(self.expires_at)
        return self.view_context(self.id, self.next_game_id, created_at, expires_at, self.tag)
