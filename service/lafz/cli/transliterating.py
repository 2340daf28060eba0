"""`lafz transliterate`"""

import io
import json
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, TextIO

from typer import Argument, Option

from lafz.cli.options import (
    STANDARD_INPUT,
    Folders,
    ModelName,
    Workers,
    failing_plainly,
    name_of,
    open_engine,
    read_words,
)
from lafz.engine.documents import parts_of
from lafz.engine.workers import answer_in_order
from lafz.files.output import replacing
from lafz.files.tables import not_utf8
from lafz.jobs.transliteration.job import TRANSLITERATE
from lafz.jobs.transliteration.schema import TransliterateRequest, Transliteration

_CHARACTERS_TOGETHER = 20_000


def transliterate(
    to: Annotated[str, Option(help="bn, hi or ur; or bn-Latn, hi-Latn or ur-Latn.")],
    file: Annotated[Path, Argument(help="UTF-8 text; - is standard input.")] = STANDARD_INPUT,
    output: Annotated[
        Path | None, Option("--output", "-o", help="By default, standard output.")
    ] = None,
    words: Annotated[
        list[Path] | None, Option(help="A file of words to leave as they are, one a line.")
    ] = None,
    keep_english: Annotated[bool, Option("--keep-english", help="Leave English words.")] = False,
    model: ModelName = None,
    models: Folders = None,
    workers: Workers = 1,
    as_json: Annotated[bool, Option("--json", help="Print a JSON line for each part.")] = False,
) -> None:
    """Convert a text to a language's script, or to Roman letters. Other characters stay."""
    with failing_plainly(), ExitStack() as stack:
        engine, known = open_engine(models), [w for path in words or () for w in read_words(path)]
        options = TransliterateRequest(
            text="", to=to, known_words=known, keep_english=keep_english, model=model
        )
        engine.ask(TRANSLITERATE, options)  # a wrong option is refused before any input is read
        # Entered first, so that the input is closed before an output takes its place.
        sink = stack.enter_context(replacing(output)) if output else sys.stdout.buffer
        source = (
            sys.stdin.buffer if file == STANDARD_INPUT else stack.enter_context(file.open("rb"))
        )
        size = min(_CHARACTERS_TOGETHER, engine.settings.max_characters)
        parts = _parts(io.TextIOWrapper(source, "utf-8", newline=""), size, name_of(file))
        if not as_json:
            options = options.model_copy(update={"top_k": 1})
        work = ((None, [options.model_copy(update={"text": part})]) for part in parts)
        for _, (answer,) in answer_in_order(
            engine, work, workers, _as_json if as_json else _as_text
        ):
            if isinstance(answer, Exception):
                raise answer
            sink.write(answer.encode())
            sink.flush()


def _as_json(answer: Transliteration) -> str:
    return json.dumps(asdict(answer), ensure_ascii=False) + "\n"


def _as_text(answer: Transliteration) -> str:
    return answer.transliterated


def _parts(source: TextIO, size: int, name: str) -> Iterator[str]:
    """A pipe or a terminal gets each line's answer at once."""
    read, rest = source.read if source.seekable() else source.readline, ""
    try:
        while block := read(size):
            if "\0" in block:  # UTF-16 without a byte-order mark can pass for UTF-8
                raise not_utf8(name)
            *whole, rest = (part for _, part in parts_of(rest + block, size))
            if rest.endswith(("\n", "\r")):
                whole, rest = [*whole, rest], ""
            yield from whole
    except UnicodeError:
        raise not_utf8(name) from None
    if rest:
        yield rest
