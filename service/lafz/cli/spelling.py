"""`lafz spellcheck`"""

import difflib
import json
import re
import sys
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Annotated, Any, NamedTuple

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
    Workers,
    complain,
    failing_plainly,
    name_of,
    open_engine,
    read_text,
    read_words,
)
from lafz.engine.documents import Document
from lafz.engine.engine import Engine, Outcome
from lafz.engine.workers import answer_in_order
from lafz.errors import FileError, RequestError
from lafz.files.output import replacing
from lafz.files.project import Project, find_project
from lafz.files.tables import BOM
from lafz.formats import Format, format_of, read_prose
from lafz.formats.prose import Prose
from lafz.jobs.request import AUTO
from lafz.jobs.spelling.job import SPELLCHECK
from lafz.jobs.spelling.schema import Misspelling, SpellcheckRequest
from lafz.slices import finish
from lafz.text.scripts import LATIN, letters_by_script, scripts_of

Finding = dict[str, Any]

_LINE_END = re.compile(r"\r\n?|\n")


class _File(NamedTuple):
    path: Path
    is_named: bool  # by the user, and not found in a folder
    source: str = ""
    document: Document | None = None  # if there is anything to check
    fault: Exception | None = None


def spellcheck(
    paths: Annotated[
        list[Path] | None,
        Argument(metavar="[PATH]...", help="Files or folders. By default, standard input."),
    ] = None,
    words: Annotated[
        list[Path] | None, Option(metavar="FILE", help="Your own words, one a line.")
    ] = None,
    write: Annotated[bool, Option("--write", help="Apply the confident corrections.")] = False,
    diff: Annotated[bool, Option("--diff", help="Print what --write would change.")] = False,
    kind: Annotated[
        Format | None, Option("--format", help="By default, each file's extension decides.")
    ] = None,
    strict: Annotated[bool, Option("--strict", help="Report merely unknown words too.")] = False,
    no_context: Annotated[bool, Option("--no-context", help="Judge each word alone.")] = False,
    force_exclude: Annotated[
        bool, Option("--force-exclude", help="Treat named files as if found in a folder.")
    ] = False,
    top_k: TopK = 3,
    language: Language = AUTO,
    model: ModelName = None,
    models: Folders = None,
    allow_offensive: Offensive = False,
    as_json: AsJson = False,
    workers: Workers = 1,
) -> None:
    """Print each misspelt word's place and suggestions. Exits 1 if any is left, 2 on a failure."""
    paths = paths or [STANDARD_INPUT]
    with failing_plainly():
        if diff and (write or as_json):
            raise FileError("--diff goes with neither --write nor --json.")
        engine, project = open_engine(models), find_project(Path())
        settings = project.settings
        lists = [*(words or ()), *(project.root / path for path in settings.word_files)]
        options = SpellcheckRequest(
            text="",
            known_words=[*settings.words, *(word for path in lists for word in read_words(path))],
            strict=strict,
            context=not no_context,
            top_k=top_k,
            language=settings.language or AUTO if language == AUTO and not model else language,
            model=model,
            allow_offensive=allow_offensive,
        )
        if not options.leaves_language_open:
            engine.model_for(options)  # a wrong name is no fault of a file's
        report = sys.stderr if diff or (write and STANDARD_INPUT in paths) else sys.stdout
        status = 0
        listed: list[Finding] = []
        files = (
            _open(engine, options, *one, kind) for one in _documents(paths, project, force_exclude)
        )
        for file, outcomes in _answered(engine, files, workers):
            path, old = file.path, file.source
            try:
                new, findings = _findings(file, outcomes)
                if write:
                    _write(path, old, new)
            except (FileError, OSError) as error:
                complain(error)
                status = FAILED
                continue
            findings = [finding | {"written": write and finding["applied"]} for finding in findings]
            status = max(status, any(not finding["written"] for finding in findings))
            listed += findings if as_json else ()
            report.writelines(() if as_json else map(_line, findings))
            sys.stdout.writelines(_differences(name_of(path), old, new) if diff else ())
        if as_json:
            print(json.dumps(listed, ensure_ascii=False), file=report)
    raise typer.Exit(int(status))


def _documents(
    paths: Sequence[Path], project: Project, force_exclude: bool
) -> Iterator[tuple[Path, bool]]:
    """Each with whether the user chose that very file."""
    for path in paths:
        if path.is_dir():
            yield from ((found, False) for found in project.documents_in(path))
        elif not force_exclude:
            yield path, True
        elif format_of(path) and not project.excludes(path):
            yield path, False


def _open(
    engine: Engine, options: SpellcheckRequest, path: Path, is_named: bool, kind: Format | None
) -> _File:
    file = _File(path, is_named)
    try:
        file = file._replace(source=read_text(path))
        prose = finish(read_prose(file.source.removeprefix(BOM), kind or format_of(path) or "text"))
        if scripts_of(prose.text) and (is_named or _is_ours(engine, options, prose)):
            return file._replace(document=Document(engine, options, prose))
    except (FileError, OSError, RequestError) as error:
        return file._replace(fault=error)
    return file


def _answered(
    engine: Engine, files: Iterable[_File], workers: int
) -> Iterator[tuple[_File, list[Outcome]]]:
    """Workers share out the parts of a long file, as they do short files."""

    def parts(file: _File) -> Iterator[tuple[_File | None, list[SpellcheckRequest]]]:
        requests = list(file.document.requests.values()) if file.document else []
        yield from ((None, [request]) for request in requests[:-1])
        yield file, requests[-1:]

    outcomes: list[Outcome] = []
    for ended, own in answer_in_order(engine, chain.from_iterable(map(parts, files)), workers):
        outcomes += own
        if ended:
            yield ended, outcomes
            outcomes = []


def _findings(file: _File, outcomes: Sequence[Outcome]) -> tuple[str, list[Finding]]:
    """The corrected source, and what was found."""
    path, source, text = file.path, file.source, file.source.removeprefix(BOM)
    try:
        if file.fault:
            raise file.fault
        if not file.document:
            return source, []
        checked = file.document.checked(outcomes)
    except RequestError as error:
        if not file.is_named and text.isascii() and "\\u" not in text:
            return source, []  # such as a JSON file of settings, with comments
        raise FileError(f"{name_of(path)}: {error}") from None
    for warning in checked.warnings:
        print(f"lafz: {name_of(path)}: {warning.detail}", file=sys.stderr)
    places = _places(text, checked.errors)
    return source[: len(source) - len(text)] + checked.corrected, [
        {"file": name_of(path), "line": line, "column": column}
        | vars(error)
        | {"suggestions": list(map(vars, error.suggestions))}
        for error, (line, column) in zip(checked.errors, places, strict=True)
    ]


def _is_ours(engine: Engine, options: SpellcheckRequest, prose: Prose) -> bool:
    """A project has files in many languages. Latin letters alone do not show which."""
    script = letters_by_script(prose.text).most_common(1)[0][0]
    if options.leaves_language_open:
        spellers = (model for model in engine.models if SPELLCHECK in model.jobs)
        return script != LATIN and any(model.manifest.script == script for model in spellers)
    return script == engine.model_for(options).manifest.script


def _differences(name: str, old: str, new: str) -> Iterator[str]:
    """As `patch` reads them: only a line feed ends a line."""
    lines = (re.findall(r".*\n|.+", text) for text in (old, new))
    for line in difflib.unified_diff(next(lines), next(lines), name, name):
        yield line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n"


def _write(path: Path, old: str, new: str) -> None:
    if path == STANDARD_INPUT:
        sys.stdout.buffer.write(new.encode())
    elif new != old:
        with replacing(path) as file:
            if read_text(path) != old:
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
