"""Convert a document's prose, but not its long passages in other languages."""

from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from operator import itemgetter

from lafz.formats.prose import Prose
from lafz.jobs.assignment import (
    Assigned,
    Assignment,
    LanguageSpan,
    Part,
    Plan,
    language_spans,
    without,
)
from lafz.jobs.transliteration.punctuation import converted_marks
from lafz.jobs.transliteration.schema import (
    TransliteratedWord,
    TransliterateRequest,
    Transliteration,
)
from lafz.languages import LANGUAGES, romanisation_of
from lafz.text.passages import Passage, parts_of
from lafz.text.scripts import LATIN

# A shorter English message or address is converted, since people want those in their own script.
_WORDS_OF_A_LONG_PASSAGE = 12


def plan_transliteration(request: TransliterateRequest, assignment: Assignment) -> Plan:
    prose, model = assignment.prose, assignment.model
    assert prose
    sibling = romanisation_of(model.language).sibling
    sources = (
        {model.script}
        if request.is_to_roman
        else {LATIN, *[LANGUAGES[tag].script for tag in filter(None, [sibling])]}
    )
    skipped = list(
        _skipped(assignment.passages, sources, LATIN if request.is_to_roman else model.script)
    )
    text = without(prose.text, (one for one in skipped if one and one.script in sources))
    parts = list(parts_of(text, assignment.max_characters))

    def merge(answers: list[list[TransliteratedWord]]) -> Transliteration:
        found = [
            replace(word, start=offset + word.start, end=offset + word.end) if offset else word
            for (offset, _), answer in zip(parts, answers, strict=True)
            for word in answer
        ]
        spans = [(word.start, word.end) for word in found]
        marks = (
            ()
            if request.keep_punctuation
            else converted_marks(text, spans, model.language, request.is_to_roman)
        )
        words, converted = _in_source(prose, found, marks)
        return Transliteration(
            f"{model.language}-Latn" if request.is_to_roman else model.language,
            model.name,
            converted,
            words,
            assignment.warnings,
            [
                LanguageSpan(*prose.source_range(s.start, s.end), s.language)
                for s in language_spans(skipped)
            ],
        )

    return Plan([Part(model.name, request.model_copy(update={"text": t})) for _, t in parts], merge)


def _in_source(
    prose: Prose, words: Sequence[TransliteratedWord], marks: Iterable[tuple[int, str]]
) -> tuple[list[TransliteratedWord], str]:
    """Return the words with their places in the source, and the source with every change made."""
    changes = [(word.start, word.end, word.suggestions[0].word, word) for word in words]
    of_marks = [(position, position + 1, mark, None) for position, mark in marks]
    source, placed, pieces, done = prose.source, [], list[str](), 0
    is_plain = source == prose.text
    for start, end, new, word in sorted([*changes, *of_marks], key=itemgetter(0)):
        if not is_plain:
            if not (location := prose.locate(start, end)):
                continue
            (start, end), new = location[:2], (location.write or str)(new)
        if word:
            is_moved = (start, end) != (word.start, word.end)
            placed.append(replace(word, start=start, end=end) if is_moved else word)
        pieces += source[done:start], new
        done = end
    return placed, "".join([*pieces, source[done:]])


def _skipped(
    assigned: Sequence[Assigned], sources: Container[str], target: str
) -> Iterator[Passage | None]:
    """Each passage if it is skipped, or else None."""
    runs = groupby(assigned, lambda one: (one.passage.script, one.model is not None))
    for (script, is_read), group in runs:
        run = [one.passage for one in group]
        is_long = sum(passage.word_count for passage in run) >= _WORDS_OF_A_LONG_PASSAGE
        is_skipped = not is_read and script != target and (is_long or script not in sources)
        yield from (passage if is_skipped else None for passage in run)
