"""What several commands share."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer
from pydantic import ValidationError
from typer import Argument, Option

from lafz.engine.engine import Engine
from lafz.engine.settings import read_settings
from lafz.errors import FileError, LafzError, invalid_request

FAILED = 2  # 1 is for spelling errors

Language = Annotated[str, Option(help="A language of `lafz models`; auto detects it.")]
ModelName = Annotated[str | None, Option(help="A name of `lafz models`.")]
Folders = Annotated[list[Path] | None, Option("--models", help="A further folder of models.")]
TopK = Annotated[int, Option(min=1, max=50, help="How many words to offer.")]
Offensive = Annotated[bool, Option("--allow-offensive", help="Offer offensive words too.")]
Workers = Annotated[int, Option(min=1, help="Processes to work in. The output keeps its order.")]
TableFile = Annotated[Path, Argument(help="CSV, TSV or JSON Lines; - is standard input.")]
TextColumn = Annotated[str, Option(help="The column, or JSON key, of the texts.")]
Output = Annotated[Path | None, Option("--output", "-o", help="By default, standard output.")]
AsJson = Annotated[bool, Option("--json", help="Print JSON.")]


def open_engine(folders: list[Path] | None) -> Engine:
    return Engine(read_settings(models=folders), defer=True)


def complain(error: Exception) -> None:
    if isinstance(error, ValidationError):
        error = invalid_request(error.errors())
    elif isinstance(error, OSError) and error.filename:
        error = FileError(f"{error.filename}: {error.strerror}.")
    print(f"lafz: {error}", file=sys.stderr)


@contextmanager
def failing_plainly() -> Iterator[None]:
    try:
        yield
    except (LafzError, OSError, ValidationError) as error:
        complain(error)
        raise typer.Exit(FAILED) from None
