"""Puts a user's bot through a seat's turns of a recorded game, to repeat a fault."""

import os

import click

from sevens_cli.arena.render import position
from sevens_cli.replay.game import NoSuchPosition, RecordedGame
from sevens_engine.arena import BadBot, BotFault, check_bot, close_bot, load_bot, new_player
from sevens_engine.text import printable


def repeat(game: RecordedGame, seat: int, spec: str, move_ms: int | None) -> str:
    """Ask the bot for each of the seat's moves, up to any forfeit, and say how that went.

    It runs as in a tournament, with the same random numbers. The game goes on by the recorded
    moves, whatever it answers. Raises click's errors if it does not load or is at fault.
    """
    views, view = list(game.turns_of(seat)), None
    if not views:
        raise NoSuchPosition(f"Seat {seat} has no turn in it.")
    seed = game.forfeits.get(seat, {}).get("random_seed")
    try:
        bot = load_bot(spec, isolated=os.name == "posix", move_ms=move_ms)
        check_bot(bot)
    except BadBot as error:
        raise click.UsageError(printable(f"{spec} did not load. {error}")) from None
    try:
        with new_player(bot, seed if isinstance(seed, int) else None) as player:
            for view in views:
                move = player(view)
    except BotFault as fault:
        view = view or views[0]
        where = f"at move {len(view['moves']) + 1} of hand {view['hand_number']}"
        lines = [f"{spec} failed {where}. {fault}", *fault.traceback.splitlines(), ""]
        raise click.ClickException("\n".join(map(printable, lines + position(view)))) from None
    finally:
        close_bot(bot)
    where = f"move {len(views[-1]['moves']) + 1} of hand {views[-1]['hand_number']}"
    return f"{spec} made a legal move on each of seat {seat}'s turns, and at {where} chose {move}."
