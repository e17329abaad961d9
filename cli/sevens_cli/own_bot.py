"""A user's bot in one seat, for `sevens play` and `sevens bot`."""

import os

import click

from sevens_engine import GameView
from sevens_engine.arena import BadBot, BotFault, Player, check_bot, close_bot, load_bot, new_player
from sevens_engine.text import printable


class OwnBot:
    """Loads a BOT argument, and makes its moves. Its errors are click's, and end the command."""

    def __init__(self, spec: str, move_ms: int | None = None) -> None:
        self._spec = spec
        self._player: Player | None = None
        try:
            # In its own process, it can neither print among our output nor exit for us.
            self._bot = load_bot(spec, isolated=os.name == "posix", move_ms=move_ms)
            check_bot(self._bot)
        except BadBot as error:
            raise click.UsageError(printable(f"{spec} did not load. {error}")) from None

    def __call__(self, view: GameView) -> str:
        where = f"at move {len(view['moves']) + 1} of hand {view['hand_number']}"
        try:
            self._player = self._player or new_player(self._bot)
            return self._player(view)
        except BotFault as fault:
            lines = [f"{self._spec} failed {where}. {fault}", *fault.traceback.splitlines()]
            raise click.ClickException("\n".join(map(printable, lines))) from None

    def end_game(self) -> None:
        """Its next move is made by a fresh player."""
        if self._player:
            self._player.close()
        self._player = None

    def close(self) -> None:
        self.end_game()
        close_bot(self._bot)
