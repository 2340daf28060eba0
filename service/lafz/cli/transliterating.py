"""`lafz transliterate`"""

import io
import json
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Annotated, Any, NamedTuple, TextIO

from typer import Argument, Option

from lafz.cli.options import Folders, ModelName, Workers, failing_plainly, open_engine
from lafz.common.slices import finish
from lafz.engine.engine import Engine, merged
from lafz.engine.workers import answer_in_order
from lafz.errors import FileError
from lafz.files.output import replacing
from lafz.files.tables import not_utf8
from lafz.files.text_files import STANDARD_INPUT, name_of, read_words
from lafz.formats import Format, format_of
from lafz.jobs.transliteration.documents import plan_transliteration
from lafz.jobs.transliteration.job import TRANSLITERATE
from lafz.jobs.transliteration.schema import TransliterateRequest, Transliteration
from lafz.languages import UNDETERMINED, english_name
from lafz.text.passages import parts_of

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
    keep_punctuation: Annotated[
        bool, Option("--keep-punctuation", help="Leave the marks.")
    ] = False,
    kind: Annotated[
        Format | None, Option("--format", help="By default, the file's extension decides.")
    ] = None,
    model: ModelName = None,
    models: Folders = None,
    workers: Workers = 1,
    as_json: Annotated[bool, Option("--json", help="Print a JSON line for each part.")] = False,
) -> None:
    """Convert a text to a language's script, or to Roman letters. Other characters stay."""
    with failing_plainly(), ExitStack() as stack:
        engine, known = open_engine(models), [w for path in words or () for w in read_words(path)]
        options = TransliterateRequest(
            text="",
            to=to,
            known_words=known,
            keep_english=keep_english,
            model=model,
            # Part of a table need not look like one, and a new comma would be a new column.
            keep_punctuation=keep_punctuation or file.suffix.lower() in (".csv", ".tsv"),
            format=kind or format_of(file) or "text",
        )
        engine.ask(TRANSLITERATE, options)  # a wrong option is refused before any input is read
        # The output is opened first, so that it replaces the input only after that is closed.
        sink = stack.enter_context(replacing(output, file)) if output else sys.stdout.buffer
        source = (
            sys.stdin.buffer if file == STANDARD_INPUT else stack.enter_context(file.open("rb"))
        )
        size = min(_CHARACTERS_TOGETHER, engine.settings.max_characters)
        parts = _parts(io.TextIOWrapper(source, "utf-8", newline=""), size, name_of(file))
        if not as_json:
            options = options.model_copy(update={"top_k": 1})
        pack = partial(_converted, as_json)
        work = ((part, [options.model_copy(update={"text": part})]) for part in parts)
        answers: Iterator[tuple[str, list[Any]]]
        if options.format == "text":
            answers = answer_in_order(engine, work, workers, pack)
        else:
            whole = options.model_copy(update={"text": "".join(parts)})
            answers = iter([(whole.text, [pack(_document(engine, whole))])])
        skipped, cause = Counter[str](), None
        balance = 0  # the characters in other languages, less those in the expected one
        for part, (answer,) in answers:
            if isinstance(answer, Exception):
                raise answer
            sink.write(answer.printed.encode())
            sink.flush()
            skipped.update(answer.skipped)
            balance += len(part) if answer.warning else -len(part)
            cause = answer.warning or cause
        if balance > 0 and output and output.exists() and file.exists() and output.samefile(file):
            raise FileError(f"{file} was left alone. {cause} To convert it, write to another file.")
    for language, count in skipped.items():
        name = "another language" if language == UNDETERMINED else english_name(language)
        print(f"lafz: {name_of(file)}: passages in {name} were kept: {count:,}.", file=sys.stderr)


def _document(engine: Engine, request: TransliterateRequest) -> Transliteration:
    """A document cannot be cut, so it is converted whole, whatever its length."""
    plan = plan_transliteration(request, finish(engine.assign(request)))
    answer: Transliteration | Exception = merged(plan, engine.answer(plan.parts))
    if isinstance(answer, Exception):
        raise answer
    return answer


class _Converted(NamedTuple):
    """All of an answer that the command needs. Only this comes back from a worker."""

    printed: str
    skipped: list[str]  # the language of each passage that was left alone
    warning: str | None  # if most of the part is in another language


def _converted(as_json: bool, answer: Transliteration) -> _Converted:
    return _Converted(
        json.dumps(asdict(answer), ensure_ascii=False) + "\n" if as_json else answer.transliterated,
        [span.language for span in answer.skipped],
        next(
            (warning.detail for warning in answer.warnings if warning.code == "other_language"),
            None,
        ),
    )


def _parts(source: TextIO, size: int, name: str) -> Iterator[str]:
    """Read the input in parts.

    A pipe or a terminal is read by line, so that answers come at once.
    """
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
