"""The `lafz` command."""

import logging
from pathlib import Path
from typing import Annotated

import typer
import uvicorn
from typer import Option

from lafz.api.app import create_app
from lafz.errors import LafzError
from lafz.jobs.engine import Engine
from lafz.settings import read_settings

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)


@app.callback()
def _commands() -> None:
    """Next-word prediction, spelling and classification for Bengali, Hindi and Roman Urdu."""


@app.command()
def serve(
    host: Annotated[str | None, Option(help="Address to bind.", show_default="127.0.0.1")] = None,
    port: Annotated[int | None, Option(help="Port to bind.", show_default="8000")] = None,
    models: Annotated[list[Path] | None, Option(help="A further folder of models.")] = None,
    exclude: Annotated[
        list[str] | None, Option(help="A model, or model:task, not to load.")
    ] = None,
    device: Annotated[str | None, Option(help="auto, cpu or cuda.", show_default="auto")] = None,
) -> None:
    """Serve the models over HTTP. Each option is also a LAFZ_* variable."""
    logging.basicConfig(level=logging.INFO, format="%(levelname)s:     %(message)s")
    try:
        settings = read_settings(
            host=host, port=port, models=models, exclude=exclude, device=device
        )
        engine = Engine(settings)
    except LafzError as error:
        raise SystemExit(f"lafz: {error}") from None
    # No access log: a caller may put text into a URL.
    uvicorn.run(create_app(engine), host=settings.host, port=settings.port, access_log=False)
