"""Check a document: give each model its passages, and put their errors back into the source."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial

import regex

from lafz.bundles.manifest import Manifest
from lafz.errors import RequestError
from lafz.formats import Format
from lafz.formats.ignoring import Ignored
from lafz.formats.prose import Location, Prose
from lafz.jobs.assignment import Assignment, LanguageSpan, Part, Plan, language_spans, without
from lafz.jobs.spelling.findings import CheckedText, Finding
from lafz.jobs.spelling.schema import SpellCheck, SpellcheckRequest
from lafz.jobs.warnings import AnswerWarning
from lafz.text.passages import parts_of
from lafz.text.scripts import LATIN, scripts_of

_WITHIN_A_WORD = regex.compile(r"(?<=[\p{L}\p{M}])[\p{L}\p{M}]")
_SYNTAX = regex.compile(r"""['"\\<>&]""")  # some format would need it escaped
_IN_DOUBT = AnswerWarning(
    "other_language",
    "The language of some of the text is in doubt, so its errors were not corrected. "
    "Name the language, if you know it.",
)


def plan_check(request: SpellcheckRequest, assignment: Assignment) -> Plan:
    assert assignment.prose
    prose, parts, offsets = assignment.prose, [], []
    if not request.leaves_language_open:
        _check_script(prose.text, assignment.model)
    for model in assignment.models:
        for offset, text in parts_of(
            _text_for(model, prose, assignment), assignment.max_characters
        ):
            if model.script in scripts_of(text):
                parts.append(Part(model.name, request.model_copy(update={"text": text})))
                offsets.append(offset)
    return Plan(parts, partial(_merged, request.format, prose, assignment, offsets))


def _check_script(text: str, model: Manifest) -> None:
    if (scripts := scripts_of(text)) and model.script not in scripts:
        raise RequestError(
            "wrong_script",
            f"The text has no {model.script} letters, so it cannot be checked as "
            f"{model.language}. Name its own language or, if it is in a legacy font, convert "
            "it to Unicode.",
        )


def _text_for(model: Manifest, prose: Prose, assignment: Assignment) -> str:
    """A model passes over other scripts by itself. But any passage may hold Latin loan words."""
    others = (passage.passage for passage in assignment.passages if passage.model is not model)
    return without(prose.text, (other for other in others if model.script in (other.script, LATIN)))


def _merged(
    kind: Format,
    prose: Prose,
    assignment: Assignment,
    offsets: Sequence[int],
    checks: list[CheckedText],
) -> SpellCheck:
    warnings = [*assignment.warnings, *(warning for check in checks for warning in check.warnings)]
    errors, pieces, done = [], list[str](), 0
    found = sorted(_in_prose(offsets, checks), key=lambda one: one[0])
    for start, error, location in _located(prose, kind, found) if found else ():
        index = bisect_right(assignment.passages, start, key=lambda one: one.passage.start) - 1
        is_applied = error.applied and assignment.passages[index].may_change
        if error.applied and not is_applied and not assignment.warnings:
            warnings.append(_IN_DOUBT)
        if is_applied and location.write:
            pieces += prose.source[done : location.start], location.write(error.suggestions[0].word)
            done = location.end
        placed = location.start, location.end, is_applied and bool(location.write)
        if placed != (error.start, error.end, error.applied):
            error = replace(error, start=placed[0], end=placed[1], applied=placed[2])
        errors.append(error)
    unread = language_spans(
        [None if passage.model else passage.passage for passage in assignment.passages]
    )
    return SpellCheck(
        assignment.model.language,
        assignment.model.name,
        "".join([*pieces, prose.source[done:]]),
        errors,
        list(dict.fromkeys(warnings)),
        [LanguageSpan(*prose.source_range(one.start, one.end), one.language) for one in unread],
    )


def _located(
    prose: Prose, kind: Format, found: Iterable[tuple[int, int, Finding]]
) -> Iterator[tuple[int, Finding, Location]]:
    """From each finding's span in the prose to its place in the source, if it is to be reported."""
    ignored = Ignored(prose, has_comments=kind != "text")
    for start, end, error in found:
        location = prose.locate(start, end)
        if not location or location.start in ignored or _is_a_fragment(prose.text, start, end):
            continue
        if kind != "text" and error.applied and _SYNTAX.search(error.suggestions[0].word):
            error = replace(error, applied=False)
        yield start, error, location


def _in_prose(
    offsets: Sequence[int], checks: Sequence[CheckedText]
) -> Iterator[tuple[int, int, Finding]]:
    for offset, check in zip(offsets, checks, strict=True):
        yield from ((offset + error.start, offset + error.end, error) for error in check.findings)


def _is_a_fragment(text: str, start: int, end: int) -> bool:
    """A part or a passage may end within a word, and then a model has seen only half of it."""
    if text[start - 1] == text[end : end + 1] == " ":
        return False
    return any(_WITHIN_A_WORD.match(text, edge, concurrent=False) for edge in (start, end))
