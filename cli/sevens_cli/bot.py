"""`sevens bot`: one bot in a seat on a server."""

from contextlib import closing

import click

from sevens_cli.bot_runs import move_ms_option, notice
from sevens_cli.flags import int_option
from sevens_cli.own_bot import OwnBot
from sevens_cli.play.console import say
from sevens_cli.play.drawing import seat_names
from sevens_cli.play.options import check_name
from sevens_engine.rules import MAX_PLAYERS
from sevens_engine.text import NAME_LENGTH


@click.command()
@click.argument("spec", metavar="BOT")
@click.option("--url", metavar="URL", help="The server. [SEVENS_URL, or http://127.0.0.1:8000]")
@click.option("--join", metavar="GAME", required=True, help="The game's id, or its link.")
@int_option("--seat", 0, MAX_PLAYERS - 1, "Which seat to join. The first open one by default.")
@click.option("--name", help=f"What others see, up to {NAME_LENGTH} characters.")
@move_ms_option(None)
def bot(
    spec: str, url: str | None, join: str, seat: int | None, name: str | None, move_ms: int | None
) -> None:
    """Play a bot in an open seat on a server, to the end of the game.

    BOT is named as for `sevens arena`. If it fails or is stopped, it gives up the seat, so that
    nobody is kept waiting.

    \b
    Examples:
      sevens bot mybot.py:choose --url http://127.0.0.1:8000 --join GAME
      sevens bot 'exec:node bot.js' --join GAME --name Robo
    """
    from sevens_cli.play.connect import address, client  # httpx is slow to import.
    from sevens_cli.play.remote import leave

    check_name(name)
    url, game_id = address(url, join)
    with closing(OwnBot(spec, move_ms)) as own_bot, client(url) as sevens:
        game = sevens.join(game_id, name=name, seat=seat)
        try:
            notice(f"Playing seat {game.you} of game {game.id}.")
            view = game.run(own_bot)
        except BaseException:
            leave(sevens.url, game)
            raise
    assert view["winner"] is not None
    won = view["winner"] == view["you"]
    say(f"{'Your bot' if won else seat_names(view['seats'])[view['winner']]} wins the game.")
