"""`lafz spellcheck`"""

import json
import re
import sys
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from lafz.cli.options import (
    FAILED,
    STANDARD_INPUT,
    AsJson,
    Folders,
    Language,
    ModelName,
    Offensive,
    TopK,
    complain,
    failing_plainly,
    name_of,
    open_engine,
)
from lafz.engine.documents import check_document
from lafz.engine.engine import Engine
from lafz.errors import FileError, RequestError
from lafz.files.output import replacing
from lafz.files.tables import BOM, not_utf8
from lafz.jobs.request import AUTO
from lafz.jobs.spelling.decisions import apply_corrections
from lafz.jobs.spelling.schema import Misspelling, SpellcheckRequest

Finding = dict[str, Any]

_LINE_END = re.compile(r"\r\n?|\n")


def spellcheck(
    files: Annotated[
        list[Path] | None, Argument(metavar="[FILE]...", help="By default, standard input.")
    ] = None,
    words: Annotated[
        list[Path] | None, Option(metavar="FILE", help="Your own words, one a line.")
    ] = None,
    write: Annotated[bool, Option("--write", help="Apply the confident corrections.")] = False,
    top_k: TopK = 3,
    language: Language = AUTO,
    model: ModelName = None,
    models: Folders = None,
    allow_offensive: Offensive = False,
    as_json: AsJson = False,
) -> None:
    """Print each misspelt word's place and suggestions. Exits 1 if any is left, 2 on a failure."""
    paths = files or [STANDARD_INPUT]
    with failing_plainly():
        engine = open_engine(models)
        request = SpellcheckRequest(
            text="",
            known_words=[word for path in words or () for word in _read_words(path)],
            top_k=top_k,
            language=language,
            model=model,
            allow_offensive=allow_offensive,
        )
        if not request.leaves_language_open:
            engine.model_for(request)  # a wrong name is no fault of a file's
        report = sys.stderr if write and STANDARD_INPUT in paths else sys.stdout
        status, listed = 0, []
        for path in paths:
            try:
                findings = _check(engine, request, path, write)
            except (FileError, OSError) as error:
                complain(error)
                status = FAILED
                continue
            status = max(status, any(not finding["written"] for finding in findings))
            if as_json:
                listed += findings
            else:
                report.writelines(map(_line, findings))
        if as_json:
            print(json.dumps(listed, ensure_ascii=False), file=report)
    raise typer.Exit(int(status))


def _check(engine: Engine, request: SpellcheckRequest, path: Path, write: bool) -> list[Finding]:
    whole = _read(path)
    text = whole.removeprefix(BOM)
    try:
        errors = check_document(engine, request.model_copy(update={"text": text}))
    except RequestError as error:
        raise FileError(f"{name_of(path)}: {error}") from None
    if write:
        _write(path, whole, BOM * whole.startswith(BOM) + apply_corrections(text, errors))
    return [
        {"file": name_of(path), "line": line, "column": column}
        | asdict(error)
        | {"written": write and error.applied}
        for error, (line, column) in zip(errors, _places(text, errors), strict=True)
    ]


def _read(path: Path) -> str:
    try:
        text = (sys.stdin.buffer.read() if path == STANDARD_INPUT else path.read_bytes()).decode()
    except UnicodeError:
        raise not_utf8(name_of(path)) from None
    if "\0" in text:  # UTF-16 without a byte-order mark can pass for UTF-8
        raise not_utf8(name_of(path))
    return text


def _read_words(path: Path) -> list[str]:
    lines = (line.strip() for line in _read(path).removeprefix(BOM).splitlines())
    return [line for line in lines if line and not line.startswith("#")]


def _write(path: Path, old: str, new: str) -> None:
    if path == STANDARD_INPUT:
        sys.stdout.buffer.write(new.encode())
    elif new != old:
        with replacing(path) as file:
            if _read(path) != old:
                raise FileError(f"{path} changed while it was checked, so it was left alone.")
            file.write(new.encode())


def _places(text: str, errors: Sequence[Misspelling]) -> Iterator[tuple[int, int]]:
    starts = [0, *(end.end() for end in _LINE_END.finditer(text))]
    for error in errors:
        line = bisect_right(starts, error.start)
        yield line, 1 + error.start - starts[line - 1]


def _line(finding: Finding) -> str:
    words = [suggestion["word"] for suggestion in finding["suggestions"]]
    offer = f"{words[0]} (corrected)" if finding["written"] else ", ".join(words)
    place = "{file}:{line}:{column}".format_map(finding)
    return f"{place}: {finding['word']} -> {offer or '(no suggestion)'}\n"
