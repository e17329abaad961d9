"""`sevens play`"""

import json
import os
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from sevens_cli.flags import OUTPUT_FILE, flag, int_option
from sevens_cli.play.console import say
from sevens_cli.play.game_loop import HELP, Quit, play_game, wants_rematch
from sevens_cli.play.local import LocalSession
from sevens_cli.play.options import PlayOptions
from sevens_cli.play.own_bots import OwnBots
from sevens_cli.play.session import Session
from sevens_cli.rule_options import rule_options
from sevens_engine.bots import BUILT_IN
from sevens_engine.rules import MAX_PLAYERS, MIN_PLAYERS
from sevens_engine.table import Table
from sevens_engine.text import NAME_LENGTH
from sevens_service.limits import DEADLINE_SECONDS

ALLOWED_WITH_JOIN = {"url", "join", "seat", "name", "record"}
NEED_URL = {"invite", "turn_seconds"}


class BotName(click.Choice[str]):
    """A built-in bot, which the shell can complete, or any BOT with a colon in it."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> str:
        if value not in self.choices and ":" not in value:
            self.fail(
                f"{value!r} is not one of {', '.join(self.choices)}, nor a file.py:function.",
                param,
                ctx,
            )
        return str(value)


@click.command()
@int_option("--players", MIN_PLAYERS, MAX_PLAYERS, "4 by default.")
@click.option(
    "--bot",
    type=BotName(list(BUILT_IN)),
    metavar="BOT",
    multiple=True,
    help="Your opponents: heuristic by default, random, expert, or your own, named as for"
    " `sevens arena`. Repeat it to mix them.",
)
@click.option("--name", help=f"What others see, up to {NAME_LENGTH} characters.")
@click.option("--seed", help="The same seed gives the same deals.")
@rule_options
@click.option("--record", type=OUTPUT_FILE, help="Play one game, and save it for `sevens replay`.")
@click.option("--url", metavar="URL", help="Play on this server.")
@int_option("--invite", 1, MAX_PLAYERS - 1, "Keep N seats for people.")
@int_option("--turn-seconds", 1, DEADLINE_SECONDS, "The turn clock.")
@click.option("--join", metavar="GAME", help="Take an open seat, by the game's id or its link.")
@int_option("--seat", 0, MAX_PLAYERS - 1, "Which seat to join.")
def play(record: Path | None, **flags: Any) -> None:
    """Play in the terminal: against bots with no server, or on one with other people.

    \b
    Examples:
      sevens play
      sevens play --players 2 --bot expert --hands-to-win 3
      sevens play --bot mybot.py:choose
      sevens play --url http://127.0.0.1:8000 --invite 1
      sevens play --url http://127.0.0.1:8000 --join GAME --name East

    Type a card, such as 7d or 10h, or pass, resign, help or quit. NO_COLOR turns colour off.
    If the server wants an API key, put it in SEVENS_API_KEY.
    """
    _check_combination(click.get_current_context())
    if record and not os.access(record.parent, os.W_OK):
        raise click.BadParameter("Its folder is missing or read-only.", param_hint="--record")
    options = PlayOptions(**flags)
    own_bots = OwnBots(options.own_bots())
    try:
        if options.url is None and options.join is None:
            _play_games(LocalSession(Table(options.match(), options.occupants()), own_bots), record)
        else:
            from sevens_cli.play.connect import connect  # httpx is slow to import.

            with connect(options, own_bots) as session:
                _play_games(session, record)
    except Quit:
        pass
    except EOFError:
        say("")
    except KeyboardInterrupt:
        say("")
        raise
    finally:
        own_bots.close()


def _check_combination(context: click.Context) -> None:
    given = {
        option
        for option in context.params
        if context.get_parameter_source(option) is ParameterSource.COMMANDLINE
    }
    if "join" in given:
        misplaced, why = given - ALLOWED_WITH_JOIN, "is for a new game, so it cannot go with --join"
    elif "seat" in given:
        misplaced, why = {"seat"}, "needs --join"
    else:
        misplaced, why = set() if "url" in given else given & NEED_URL, "needs --url"
    if misplaced:
        raise click.UsageError(f"{flag(min(misplaced))} {why}.")


def _play_games(session: Session, record: Path | None) -> None:
    say(*HELP)
    play_game(session)
    while not record and wants_rematch():
        session.rematch()
        play_game(session)
    if record:
        text = json.dumps(session.record(), indent=2) + "\n"
        try:
            record.write_text(text, encoding="utf-8")
        except OSError as error:
            raise click.FileError(str(record), error.strerror) from None
        say(f"Saved the game in {record}.")
