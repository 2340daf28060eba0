"""`lafz spellcheck`"""

import sys
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from lafz.cli.options import (
    FAILED,
    AsJson,
    Folders,
    Language,
    ModelName,
    Offensive,
    TopK,
    Workers,
    complain,
    failing_plainly,
    open_engine,
)
from lafz.cli.spelling.baseline import Baseline
from lafz.cli.spelling.files import File, find_files, open_file
from lafz.cli.spelling.patch import patch_of
from lafz.cli.spelling.report import OutputFormat, Report, note
from lafz.engine.engine import Engine, Outcome, merged
from lafz.engine.projects import project_options
from lafz.engine.workers import answer_in_order
from lafz.errors import FileError, RequestError
from lafz.files.output import changed_meanwhile, replacing
from lafz.files.project import find_project
from lafz.files.streams import outlive_closed_pipes
from lafz.files.tables import BOM
from lafz.files.text_files import STANDARD_INPUT, name_of, read_text, read_words
from lafz.formats import Format, format_of
from lafz.jobs.assignment import Part
from lafz.jobs.request import AUTO
from lafz.jobs.spelling.schema import SpellCheck, SpellcheckRequest


def spellcheck(
    paths: Annotated[
        list[Path] | None,
        Argument(metavar="[PATH]...", help="Files or folders. By default, standard input."),
    ] = None,
    words: Annotated[
        list[Path] | None, Option(metavar="FILE", help="Your own words, one a line.")
    ] = None,
    write: Annotated[bool, Option("--write", help="Apply the safe fixes.")] = False,
    diff: Annotated[bool, Option("--diff", help="Print what --write would change.")] = False,
    kind: Annotated[
        Format | None, Option("--format", help="By default, each file's extension decides.")
    ] = None,
    strict: Annotated[bool, Option("--strict", help="Report merely unknown words too.")] = False,
    no_context: Annotated[bool, Option("--no-context", help="Judge each word alone.")] = False,
    force_exclude: Annotated[
        bool, Option("--force-exclude", help="Treat named files as if found in a folder.")
    ] = False,
    verbose: Annotated[bool, Option("--verbose", help="Name every skipped file.")] = False,
    top_k: TopK = 3,
    language: Language = AUTO,
    model: ModelName = None,
    models: Folders = None,
    allow_offensive: Offensive = False,
    disable: Annotated[
        list[str] | None, Option(metavar="RULE", help="A rule's id, or a kind.")
    ] = None,
    baseline: Annotated[
        Path | None,
        Option(metavar="FILE", help="Report only what is not in it. If it is absent, record it."),
    ] = None,
    update_baseline: Annotated[bool, Option("--update-baseline", help="Record it again.")] = False,
    output_format: Annotated[OutputFormat, Option(help="How to print the findings.")] = "text",
    as_json: AsJson = False,
    workers: Workers = 1,
) -> None:
    """Print each error's position and suggestions. Exits 1 if any is left, and 2 on a failure."""
    paths = paths or [STANDARD_INPUT]
    with failing_plainly():
        if diff and (write or as_json):
            raise FileError("--diff goes with neither --write nor --json.")
        if update_baseline and not baseline:
            raise FileError("--update-baseline needs --baseline FILE.")
        known = Baseline(baseline, update_baseline) if baseline else None
        engine, project = open_engine(models), find_project(Path())
        of_project = project_options(project)
        options = SpellcheckRequest(
            text="",
            known_words=[
                *of_project.known_words,
                *(w for path in words or () for w in read_words(path)),
            ],
            disabled_rules=[*of_project.disabled_rules, *(disable or ())],
            strict=strict,
            context=not no_context,
            top_k=top_k,
            language=of_project.language if language == AUTO and not model else language,
            model=model,
            allow_offensive=allow_offensive,
        )
        if not options.leaves_language_open:
            engine.model_for(options)  # a wrong name is no fault of a file's
        if write and paths != [STANDARD_INPUT]:
            outlive_closed_pipes()
        stream = sys.stderr if diff or (write and STANDARD_INPUT in paths) else sys.stdout
        report, has_failed = (
            Report(stream, "json" if as_json else output_format, verbose, known),
            False,
        )
        found = find_files(paths, project, force_exclude)
        # The baseline is a JSON file full of the project's errors.
        found = (
            file for file in found if not baseline or file.path.resolve() != baseline.resolve()
        )
        files = (open_file(engine, options, kind, file) for file in found)
        for file, outcomes in _answered(engine, files, workers):
            try:
                check = _check_of(file, outcomes)
                new = _corrected(file, check, is_wanted=write or diff, has_format=bool(kind))
                if write:
                    _write(file, new)
            except (FileError, OSError) as error:
                complain(error)
                has_failed = True
                continue
            if file.skipped_because:
                report.add_skipped(file)
            else:
                report.add_checked(file, check, is_written=write and new != file.source)
            sys.stdout.writelines(patch_of(file.path, file.source, new) if diff else ())
        report.finish(is_quiet_if_clean=paths == [STANDARD_INPUT])
    raise typer.Exit(FAILED if has_failed else int(report.has_errors_left))


def _answered(
    engine: Engine, files: Iterable[File], workers: int
) -> Iterator[tuple[File, list[Outcome]]]:
    """Yield the files' answers. Workers share out short files, and the parts of a long one."""

    def batches(file: File) -> Iterator[tuple[File | None, list[Part]]]:
        parts = file.plan.parts if file.plan else []
        yield from ((None, [part]) for part in parts[:-1])
        yield file, parts[-1:]

    outcomes: list[Outcome] = []
    for ended, batch_outcomes in answer_in_order(
        engine, chain.from_iterable(map(batches, files)), workers
    ):
        outcomes += batch_outcomes
        if ended:
            yield ended, outcomes
            outcomes = []


def _check_of(file: File, outcomes: list[Outcome]) -> SpellCheck | None:
    outcome = merged(file.plan, outcomes) if file.plan else file.fault
    if isinstance(outcome, RequestError):
        raise FileError(f"{name_of(file.path)}: {outcome}")
    if isinstance(outcome, Exception):
        raise outcome
    return outcome


def _corrected(file: File, check: SpellCheck | None, is_wanted: bool, has_format: bool) -> str:
    """The file's new source. A file of an unknown format may be code, so it stays as it is."""
    if not (is_wanted and check and any(error.applied for error in check.errors)):
        return file.source
    if not (has_format or format_of(file.path) or file.path == STANDARD_INPUT):
        note(file, "not changed, since its format is unknown. If it is all prose, give --format.")
        return file.source
    return BOM * file.source.startswith(BOM) + check.corrected


def _write(file: File, new: str) -> None:
    if file.path == STANDARD_INPUT:
        sys.stdout.buffer.write(new.encode())
    elif new != file.source:
        with replacing(file.path, file.path) as sink:
            if read_text(file.path) != file.source:
                raise changed_meanwhile(file.path)
            sink.write(new.encode())
