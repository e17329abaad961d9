"""`sevens bot`: one bot in a seat on a server."""

from contextlib import closing
from typing import Any

import click

from sevens_cli.bot_runs import move_ms_option, notice
from sevens_cli.flags import flag, int_option
from sevens_cli.own_bot import OwnBot
from sevens_cli.play.console import say
from sevens_cli.play.drawing import player_names
from sevens_cli.play.options import check_name
from sevens_cli.rule_options import rule_options
from sevens_engine.rules import MAX_PLAYERS, MIN_PLAYERS, HouseRules
from sevens_engine.text import NAME_LENGTH


@click.command()
@click.argument("spec", metavar="BOT")
@click.option("--url", metavar="URL", help="The server. [SEVENS_URL, or http://127.0.0.1:8000]")
@click.option("--name", help=f"What others see, up to {NAME_LENGTH} characters.")
@move_ms_option(None)
@click.option("--join", metavar="GAME", help="Take an open seat, by the game's id or its link.")
@int_option("--seat", 0, MAX_PLAYERS - 1, "Which seat to join. The first open one by default.")
@click.option("--queue", metavar="NAME", help="In a quick match, meet only those who name it too.")
@int_option("--players", MIN_PLAYERS, MAX_PLAYERS, "Seats in a quick match, 4 by default.")
@rule_options
def bot(
    spec: str,
    url: str | None,
    name: str | None,
    move_ms: int | None,
    join: str | None,
    seat: int | None,
    queue: str | None,
    players: int | None,
    rules: HouseRules,
) -> None:
    """Play a bot in a seat on a server, to the end of the game.

    BOT is named as for `sevens arena`. With no --join, it asks for a quick match, and is seated
    with whoever gives the same queue, players and house rules. If it fails or is stopped, it gives
    up the seat, or resigns a ranked game, so that nobody is kept waiting.

    \b
    Examples:
      sevens bot mybot.py:choose --url http://127.0.0.1:8000 --join GAME
      sevens bot 'exec:node bot.js' --queue class --players 2 --name Robo

    If the server wants an API key for a quick match, put it in SEVENS_API_KEY.
    """
    from sevens_cli.play.connect import address, client  # httpx is slow to import.
    from sevens_cli.play.remote import leave

    check_name(name)
    given = {"queue": queue, "players": players} | rules.changed()
    for_quick_match = [option for option, value in given.items() if value is not None]
    if join is not None and for_quick_match:
        raise click.UsageError(f"{flag(for_quick_match[0])} cannot go with --join.")
    if join is None and seat is not None:
        raise click.UsageError("--seat needs --join.")
    url, game_id = (url, None) if join is None else address(url, join)
    with closing(OwnBot(spec, move_ms)) as own_bot, client(url) as sevens:
        if game_id:
            game = sevens.join(game_id, name=name, seat=seat)
        else:
            changed: Any = rules.changed()
            game = sevens.quick_match(queue=queue, name=name, players=players or 4, rules=changed)
        try:
            notice(f"Playing seat {game.you} of game {game.id}.")
            view = game.run(own_bot)
        except BaseException:
            leave(sevens.url, game)
            raise
    assert view["winner"] is not None
    won = view["winner"] == view["you"] and not view["seats"][view["winner"]]["resigned"]
    say(f"{'Your bot' if won else player_names(view)[view['winner']]} wins the game.")
