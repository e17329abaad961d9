"""A game: a table on a server, with an id, tokens and an expiry time."""

from dataclasses import dataclass, field
from hmac import compare_digest

from sevens_engine import HOST, SPECTATOR, GameView
from sevens_engine.events import Millis, to_the_millisecond, to_the_second
from sevens_engine.table import Table
from sevens_engine.views import ViewContext, Viewer, view_of
from sevens_service.games import tokens
from sevens_service.games.tokens import SeatGrant


@dataclass(slots=True, kw_only=True)
class Game(Table):
    """A table, and what the service adds to it. It does no I/O."""

    id: str
    secret: bytes = field(repr=False)
    """The key from which the game's tokens are derived."""
    creator: bytes
    """Whose rate limit a rematch counts against."""
    holders: list[int]
    """For each seat, a number that identifies its holder. Changing it revokes the seat's token."""
    created_at: Millis
    expires_at: Millis = 0
    seat_changes: int = 0
    next_game_id: str | None = None

    def viewer(self, token: str | None) -> Viewer | None:
        """Whose token this is. With no token it is a spectator's, and a wrong one gives None."""
        if token is None:
            return SPECTATOR
        seat = tokens.seat_named_by(token)
        if seat is None:
            genuine: str | None = self.host_token()
        else:
            genuine = self.seat_token(self.grant(seat)) if seat < self.match.players else None
        if genuine and token.isascii() and compare_digest(token, genuine):
            return HOST if seat is None else seat
        return None

    def host_token(self) -> str:
        """The host's token."""
        return tokens.host_token(self.secret)

    def grant(self, seat: int) -> SeatGrant:
        """A seat and its present holder."""
        return SeatGrant(seat, self.holders[seat])

    def seat_token(self, grant: SeatGrant) -> str | None:
        """A grant's token. None if the seat is open or a bot's, or has changed hands since."""
        occupant = self.occupants[grant.seat]
        if occupant.bot or occupant.open or grant.holder != self.holders[grant.seat]:
            return None
        return tokens.seat_token(self.secret, grant)

    def view(self, viewer: Viewer) -> GameView:
        context = ViewContext(
            self.id,
            self.version,
            self.occupants,
            *self.options,
            to_the_millisecond(self.deadline) if self.deadline else None,
            self.next_game_id,
            to_the_second(self.created_at),
            to_the_second(self.expires_at),
        )
        return view_of(self.match, viewer, context)
