"""What a handle remembers between requests."""

from dataclasses import dataclass, field

from sevens_client.shapes import GameView


@dataclass(slots=True, repr=False)
class SharedState:
    """What a host's handle shares with those that its `seat` makes."""

    version: int | None = None
    """The latest seen. None before the first answer."""
    seat_tokens: list[str | None] = field(default_factory=list)
    """An entry for each seat, once their number is known."""
    may_drop: bool = False
    """Whether the game was last seen before its first deal, when seats can still be dropped."""
    dropped: list[int] = field(default_factory=list)
    has_seat_handles: bool = False

    def close_up(self, dropped: list[int]) -> None:
        """Take the dropped seats out. That happens once in a game, so a repeat is ignored."""
        if not self.dropped:
            self.seat_tokens = [t for seat, t in enumerate(self.seat_tokens) if seat not in dropped]
        self.dropped, self.may_drop = dropped, False

    def note_version(self, version: int, known_before: int | None = None) -> None:
        """Answers can overtake each other, so a lower version is ignored, with one exception.

        If it is below what was known before its request was sent, the store has lost writes.
        """
        if self.version is None or version > self.version or version < (known_before or 0):
            self.version = version


@dataclass(slots=True, repr=False)
class HandleState:
    """What is one handle's own."""

    shared: SharedState = field(default_factory=SharedState)
    seat: int | None = None
    players: int = 0
    """How many seats there were when `seat` was this handle's number."""
    last_view: GameView | None = None
    is_root: bool = True
    """False for a handle that `seat` made."""

    @property
    def you(self) -> int | None:
        """The handle's seat, less any that are known to have been dropped before it since."""
        if self.seat is None or self.players <= len(self.shared.seat_tokens):
            return self.seat
        return self.seat - sum(dropped < self.seat for dropped in self.shared.dropped)

    def note_view(self, view: GameView, known_before: int | None = None) -> None:
        """Keep the handle's own view, unless it has a later one."""
        shared, version = self.shared, view["version"]
        shared.note_version(version, known_before)
        if version == shared.version:
            shared.may_drop = view["status"] == "waiting"
        if not self.last_view or version == shared.version or version >= self.last_view["version"]:
            self.seat, self.players, self.last_view = view["you"], len(view["seats"]), view
        if not shared.seat_tokens:
            shared.seat_tokens = [None] * len(view["seats"])

    def for_seat(self, seat: int) -> "HandleState":
        """The state of a handle that the host makes for a seat."""
        self.shared.has_seat_handles = True
        return HandleState(self.shared, seat, len(self.shared.seat_tokens), is_root=False)
