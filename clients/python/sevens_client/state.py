"""What a handle remembers between requests."""

from dataclasses import dataclass, field

from sevens_client.shapes import GameView


@dataclass(slots=True, repr=False)
class SharedState:
    """What a host's handle shares with those that its `seat` makes."""

    version: int | None = None
    """The latest seen. None before the first answer."""
    seat_tokens: list[str | None] = field(default_factory=list)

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
    you: int | None = None
    last_view: GameView | None = None
    is_root: bool = True
    """False for a handle that `seat` made."""

    def note_view(self, view: GameView, known_before: int | None = None) -> None:
        """Keep the handle's own view, unless it has a later one."""
        version = view["version"]
        self.shared.note_version(version, known_before)
        if not self.last_view or version >= min(
            self.last_view["version"], self.shared.version or 0
        ):
            self.you, self.last_view = view["you"], view
        if not self.shared.seat_tokens:
            self.shared.seat_tokens = [None] * len(view["seats"])

    def for_seat(self, seat: int) -> "HandleState":
        """The state of a handle that the host makes for a seat."""
        return HandleState(self.shared, seat, is_root=False)
