"""A game: a table on a server, with an id, tokens, an app and an expiry time."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from hmac import compare_digest

from msgspec.structs import replace

from sevens_engine import HOST, SPECTATOR, GameView, Occupant
from sevens_engine.events import Millis, to_the_second
from sevens_engine.views import Person, ViewContext, Viewer, view_of
from sevens_service.games import tokens
from sevens_service.games.attendance import AttendedTable
from sevens_service.games.roster import EMPTY_ROSTER, Alias, Holder, Roster, Tenure
from sevens_service.games.tokens import SeatGrant


@dataclass(kw_only=True)
class Game(AttendedTable):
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
    app: str | None = None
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
    roster: Roster = EMPTY_ROSTER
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
        seated = self._seated_aliases()
        super().keep_seats(kept)
        self._remember(seated)

    def change_seat(
        self, seat: int, occupant: Occupant, now: Millis, person: Person | None = None
    ) -> None:
        tenure, seated = self.tenure(seat), self._seated_aliases()
        super().change_seat(seat, occupant, now, person)
        self._note_if_ended(tenure)
        self._remember(seated)

    def resign(self, seat: int, now: Millis) -> None:
        tenure = self.tenure(seat)
        super().resign(seat, now)
        self._note_if_ended(tenure)

    def tenure(self, seat: int) -> Tenure | None:
        """Who plays a seat now, with its totals so far. None if it is open."""
        occupant, person, match = self.occupants[seat], self.people[seat], self.match
        if occupant.open:
            return None
        holder = Holder(person.user_id, occupant.name, occupant.bot)
        holder = Holder(None, None, "heuristic") if person.resigned else holder
        return Tenure(seat, holder, match.hands_won[seat], match.points[seat], person.missed_turns)

    def aliases(self) -> list[Alias]:
        """Every user whom the game may mention, with each name that they have sat under."""
        return [*dict.fromkeys([*self.roster.aliases, *self._seated_aliases()])]

    def inherit_aliases(self, original: "Game") -> None:
        """In a rematch or a fork, note whose the names on the seats are."""
        names = {occupant.name for occupant in self.occupants if occupant.name}
        self._remember(alias for alias in original.aliases() if alias.name in names)

    def erase(self, user_id: str) -> bool:
        """Forget a user's id and names, with no event. Says whether the game had any.

        Another user of the same name keeps it, except in the events so far.
        """
        if not (names := {alias.name for alias in self.aliases() if alias.user_id == user_id}):
            return False

        def erased(holder: Holder) -> Holder:
            is_theirs = holder.user_id == user_id or (not holder.user_id and holder.name in names)
            return Holder(None, None, holder.bot) if is_theirs else holder

        for seat, (occupant, person) in enumerate(zip(self.occupants, self.people, strict=True)):
            holder = erased(Holder(person.user_id, occupant.name, occupant.bot))
            self.occupants[seat] = occupant._replace(name=holder.name)
            self.people[seat] = person._replace(user_id=holder.user_id)
        roster = self.roster
        hidden = {self._name_digest(name): self.version for name in names if name}
        self.roster = Roster(
            tuple(each._replace(holder=erased(each.holder)) for each in roster.leavers),
            tuple(alias for alias in roster.aliases if alias.user_id != user_id),
            tuple((dict(roster.erased_names) | hidden).items()),
        )
        self.presence_changes += 1  # A new version would make the players' moves stale.
        return True

    def as_shown(self, occupant: Occupant, seq: int) -> Occupant:
        """An occupant in one of the game's events, less a name that has been erased since."""
        digest = self._name_digest(occupant.name or "")
        is_erased = any(each == digest and seq <= last for each, last in self.roster.erased_names)
        return occupant._replace(name=None) if is_erased else occupant

    def _name_digest(self, name: str) -> bytes:
        return tokens.derive(self.secret, f"name:{name}", 8)

    def _seated_aliases(self) -> list[Alias]:
        seats = zip(self.people, self.occupants, strict=True)
        return [Alias(person.user_id, each.name) for person, each in seats if person.user_id]

    def _remember(self, aliases: Iterable[Alias]) -> None:
        known = self.aliases()
        if self.app and (new := [alias for alias in aliases if alias not in known]):
            self.roster = replace(self.roster, aliases=(*self.roster.aliases, *new))

    def _note_if_ended(self, tenure: Tenure | None) -> None:
        if self.app and tenure and self.match.status != "waiting":
            now = self.tenure(tenure.seat)
            if tenure.holder.is_replaced_by(now.holder if now else None):
                self.roster = replace(self.roster, leavers=(*self.roster.leavers, tenure))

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
