"""`sevens serve`"""

from typing import TYPE_CHECKING

import click

from sevens_cli.flags import store_options

if TYPE_CHECKING:
    from sevens_service.runtime.server import Listening


@click.command()
@click.option("--host", metavar="ADDRESS", help="Where to listen. [SEVENS_HOST, or 127.0.0.1]")
@click.option("--port", metavar="N", help="0 picks a free one. [SEVENS_PORT, or 8000]")
@click.option(
    "--workers", metavar="N", help="Processes. [SEVENS_WORKERS, or one a core with Redis]"
)
@store_options
def serve(**flags: str | None) -> None:
    """Serve the API and the web table, until Ctrl-C or SIGTERM.

    \b
    Examples:
      sevens serve
      sevens serve --port 9000 --redis-url redis://localhost:6379

    docs/running.md lists the other settings, such as SEVENS_API_KEYS.
    """
    from sevens_service.runtime import server
    from sevens_service.settings import Settings, StartupError, ignored_port_variable

    def announce(listening: "Listening") -> None:
        if listening.beyond_loopback and not settings.needs_api_key:
            click.echo(
                f"Warning: listening on {settings.host} with no SEVENS_API_KEYS,"
                " so anyone who can reach it can create games.",
                err=True,
            )
        for warning in (*ignored_port_variable(settings), *listening.warnings):
            click.echo(f"Warning: {warning}", err=True)
        click.echo(
            f"Sevens is serving at {listening.url}\n"
            f"Try the API at {listening.url}/docs\n"
            f"Games are kept in {listening.store}"
        )

    try:
        settings = Settings.load(flags)
        server.serve(settings, announce)
    except StartupError as error:
        raise click.ClickException(str(error)) from None
