"""Convert a text, but not its long passages in other languages."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from lafz.jobs.assignment import Assigned, Assignment, Part, Plan, language_spans, without
from lafz.jobs.transliteration.schema import (
    TransliterateRequest,
    Transliteration,
    with_spellings,
)
from lafz.text.passages import Passage
from lafz.text.scripts import LATIN

# A shorter English message or address is converted, since people want those in their own script.
_WORDS_OF_A_LONG_PASSAGE = 12


def plan_transliteration(request: TransliterateRequest, assignment: Assignment) -> Plan:
    native = assignment.model.script
    source, target = (native, LATIN) if request.is_to_roman else (LATIN, native)
    skipped = list(_skipped(assignment.passages, source, target))
    text = without(request.text, (one for one in skipped if one and one.script == source))

    def merge(answers: list[Transliteration]) -> Transliteration:
        (answer,) = answers
        if not any(skipped):
            return replace(answer, warnings=assignment.warnings)
        whole = with_spellings(request.text, answer.words)
        spans = language_spans(skipped)
        return replace(answer, transliterated=whole, warnings=assignment.warnings, skipped=spans)

    return Plan([Part(assignment.model.name, request.model_copy(update={"text": text}))], merge)


def _skipped(assigned: Sequence[Assigned], source: str, target: str) -> Iterator[Passage | None]:
    """Each passage if it is skipped, or else None."""
    runs = groupby(assigned, lambda one: (one.passage.script, one.model is not None))
    for (script, is_read), group in runs:
        run = [one.passage for one in group]
        is_long = sum(passage.word_count for passage in run) >= _WORDS_OF_A_LONG_PASSAGE
        is_skipped = not is_read and script != target and (is_long or script != source)
        yield from (passage if is_skipped else None for passage in run)
