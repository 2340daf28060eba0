"""From the paths on a command line to files that are read, and ready to be checked."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from lafz.common.slices import finish
from lafz.engine.engine import Engine
from lafz.errors import FileError, RequestError
from lafz.files.folders import files_in
from lafz.files.locales import path_tags
from lafz.files.project import Project
from lafz.files.tables import BOM
from lafz.files.text_files import STANDARD_INPUT, name_of, read_text
from lafz.formats import Format, format_of
from lafz.jobs.assignment import Assignment, Plan
from lafz.jobs.spelling.documents import plan_check
from lafz.jobs.spelling.schema import SpellcheckRequest
from lafz.text.passages import Certainty, language_scores
from lafz.text.scripts import LATIN, scripts_of

OTHER_LANGUAGE = "in another language"
NOT_UTF8, MALFORMED, UNREADABLE = "not UTF-8", "malformed", "not readable"

_UNKNOWN_FORMAT, _EXCLUDED = "of an unknown format", "excluded by the settings"
_SURE_LATIN_WORDS = 4  # that a passage needs to be checked in a file of other Latin text


@dataclass(frozen=True)
class File:
    path: Path
    is_named: bool  # by the user, and not found in a folder
    source: str = ""
    plan: Plan | None = None  # None if there is nothing to check
    skipped_because: str | None = None
    language: str | None = None  # if that is why it is skipped
    fault: Exception | None = None


def find_files(paths: Sequence[Path], project: Project, force_exclude: bool) -> Iterator[File]:
    """Each once, though two paths lead to it."""
    seen = set()
    for file in (file for path in paths for file in _files_at(path, project, force_exclude)):
        if not file.is_named and not file.skipped_because and not format_of(file.path):
            yield replace(file, skipped_because=_UNKNOWN_FORMAT)
        elif file.skipped_because:
            yield file
        elif (whole := file.path.resolve()) not in seen:
            seen.add(whole)
            yield file


def _files_at(path: Path, project: Project, force_exclude: bool) -> Iterator[File]:
    if path.is_dir():
        for found, reason in files_in(path, project.root, project.excludes):
            yield File(found, is_named=False, skipped_because=reason)
    elif force_exclude and path != STANDARD_INPUT:
        yield File(path, False, skipped_because=_EXCLUDED if project.excludes(path) else None)
    else:
        yield File(path, is_named=True)


def open_file(engine: Engine, options: SpellcheckRequest, kind: Format | None, file: File) -> File:
    """Read it, and plan its check. What is a fault in a named file only skips one of a folder."""
    if file.skipped_because:
        return file
    try:
        file = replace(file, source=read_text(file.path))
    except (FileError, OSError) as error:
        if file.is_named or isinstance(error, FileNotFoundError):
            return replace(file, fault=error)
        return replace(
            file, skipped_because=NOT_UTF8 if isinstance(error, FileError) else UNREADABLE
        )
    document = {
        "text": file.source.removeprefix(BOM),
        "format": kind or format_of(file.path) or "text",
    }
    try:
        return _planned(engine, options.model_copy(update=document), file)
    except RequestError as error:
        if error.code == "language_needed":  # it has no letters
            return file
        if error.code == "unsupported_language" or (
            error.code == "wrong_script" and not file.is_named
        ):
            return replace(file, skipped_because=OTHER_LANGUAGE)
        if error.code == "malformed_document" and not file.is_named and not _is_ours(engine, file):
            return replace(file, skipped_because=MALFORMED)  # such as settings with comments
        return replace(file, fault=FileError(f"{name_of(file.path)}: {error}"))


def _planned(engine: Engine, request: SpellcheckRequest, file: File) -> File:
    tags = () if file.path == STANDARD_INPUT else path_tags(file.path)
    assignment = finish(engine.assign(request, tags))
    if request.leaves_language_open and not file.is_named:
        assignment = _without_doubtful_latin(assignment)
    plan = plan_check(request, assignment)
    if assignment.passages and not assignment.models:
        language = next(iter(language_scores([passage.passage for passage in assignment.passages])))
        return replace(file, skipped_because=OTHER_LANGUAGE, language=language)
    return replace(file, plan=plan)


def _without_doubtful_latin(assignment: Assignment) -> Assignment:
    """Most Latin text in a project is English or names, so Roman Urdu must be beyond doubt."""
    latin = [passage for passage in assignment.passages if passage.passage.script == LATIN]
    sure = [one for one in latin if one.model and one.passage.certainty == Certainty.SURE]
    sure_words, words = (sum(one.passage.word_count for one in group) for group in (sure, latin))
    if 2 * sure_words >= words:
        return assignment
    kept = {one.passage.start for one in sure if one.passage.word_count >= _SURE_LATIN_WORDS}
    passages = [
        passage
        if passage.passage.script != LATIN or passage.passage.start in kept
        else passage._replace(model=None)
        for passage in assignment.passages
    ]
    return assignment._replace(passages=passages)


def _is_ours(engine: Engine, file: File) -> bool:
    """Whether it has letters of a served script other than Latin, or escapes that may be such."""
    scripts = {model.manifest.script for model in engine.models} - {LATIN}
    return "\\u" in file.source or not scripts.isdisjoint(scripts_of(file.source))
