"""`sevens openapi`"""

from pathlib import Path

import click

IN_A_CHECKOUT = Path("openapi/openapi.json")


@click.command()
@click.argument("file", required=False, type=click.Path(allow_dash=True, path_type=Path))
def openapi(file: Path | None) -> None:
    """Write the OpenAPI document to FILE.

    With no FILE, it goes to openapi/openapi.json if that exists, as it does in a checkout,
    and otherwise to standard output, as it does with -.

    \b
    Examples:
      sevens openapi
      sevens openapi - | jq '.paths | keys'
    """
    from sevens_service.api import openapi_document

    document = openapi_document().encode()
    file = file or (IN_A_CHECKOUT if IN_A_CHECKOUT.exists() else Path("-"))
    if file == Path("-"):
        click.echo(document, nl=False)
        return
    try:
        file.write_bytes(document)
    except OSError as error:
        raise click.FileError(str(file), error.strerror) from None
    click.echo(f"Wrote {click.format_filename(file)}", err=True)
