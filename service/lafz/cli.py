"""The `lafz` command."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from lafz.api import server
from lafz.errors import LafzError
from lafz.settings import read_settings

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)


@app.callback()
def _commands() -> None:
    """Next-word prediction, spelling and classification for Bengali, Hindi and Roman Urdu."""


@app.command()
def serve(
    host: Annotated[str | None, Option(help="Address to bind.", show_default="127.0.0.1")] = None,
    port: Annotated[int | None, Option(help="Port to bind.", show_default="8000")] = None,
    workers: Annotated[int | None, Option(help="Processes to run.", show_default="1")] = None,
    models: Annotated[list[Path] | None, Option(help="A further folder of models.")] = None,
    exclude: Annotated[
        list[str] | None, Option(help="A model, or model:task, not to load.")
    ] = None,
    device: Annotated[str | None, Option(help="auto, cpu or cuda.", show_default="auto")] = None,
) -> None:
    """Serve the models over HTTP. Each option is also a LAFZ_* variable."""
    try:
        server.serve(
            read_settings(
                host=host, port=port, workers=workers, models=models, exclude=exclude, device=device
            )
        )
    except LafzError as error:
        raise SystemExit(f"lafz: {error}") from None
