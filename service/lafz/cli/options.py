"""What several commands share."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer
from pydantic import ValidationError
from typer import Option

from lafz.engine.engine import Engine
from lafz.engine.settings import read_settings
from lafz.errors import FileError, LafzError, invalid_request
from lafz.files.tables import BOM, not_utf8

STANDARD_INPUT = Path("-")
FAILED = 2  # 1 is for spelling errors

Language = Annotated[str, Option(help="A language of `lafz models`; auto detects it.")]
ModelName = Annotated[str | None, Option(help="A name of `lafz models`.")]
Folders = Annotated[list[Path] | None, Option("--models", help="A further folder of models.")]
TopK = Annotated[int, Option(min=1, max=50, help="How many words to offer.")]
Offensive = Annotated[bool, Option("--allow-offensive", help="Offer offensive words too.")]
Workers = Annotated[int, Option(min=1, help="Processes to work in. The output keeps its order.")]
AsJson = Annotated[bool, Option("--json", help="Print JSON.")]


def open_engine(folders: list[Path] | None) -> Engine:
    return Engine(read_settings(models=folders), defer=True)


def name_of(path: Path) -> str:
    return "<stdin>" if path == STANDARD_INPUT else str(path)


def read_text(path: Path) -> str:
    try:
        text = (sys.stdin.buffer.read() if path == STANDARD_INPUT else path.read_bytes()).decode()
    except UnicodeError:
        raise not_utf8(name_of(path)) from None
    if "\0" in text:  # UTF-16 without a byte-order mark can pass for UTF-8
        raise not_utf8(name_of(path))
    return text


def read_words(path: Path) -> list[str]:
    lines = (line.strip() for line in read_text(path).removeprefix(BOM).splitlines())
    return [line for line in lines if line and not line.startswith("#")]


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
