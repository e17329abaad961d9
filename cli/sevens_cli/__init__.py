"""The `sevens` command."""

from importlib import import_module

import click

COMMANDS = {
    "serve": ("serve", "serve"),
    "play": ("play", "play"),
    "replay": ("replay", "replay"),
    "arena": ("arena", "arena"),
    "tournament": ("tournament", "tournament"),
    "bot": ("bot", "bot"),
    "export": ("transfer", "export_command"),
    "import": ("transfer", "import_command"),
    "loadtest": ("loadtest", "loadtest"),
    "openapi": ("openapi", "openapi"),
}
"""Each command's module, and its function there."""


class Commands(click.Group):
    """Imports a command when it is asked for, so that none pays for another's libraries."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module, function = COMMANDS[cmd_name]
        command: click.Command = getattr(import_module(f"sevens_cli.{module}"), function)
        return command

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:
            ctx.exit(130)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="sevens", prog_name="sevens", message="%(prog)s %(version)s")
def main() -> None:
    """Serve, play and study the card game Sevens.

    \b
    Examples:
      sevens serve                     start the API and the web table
      sevens play                      play in the terminal against bots
      sevens replay game.json          check and show a record
      sevens arena expert heuristic    find out which bot is better
      sevens tournament '*.py:choose'  rank a folder of bots

    Exit codes: 0 for success, 1 for a failure, 2 for wrong usage, 130 after Ctrl-C.
    """
