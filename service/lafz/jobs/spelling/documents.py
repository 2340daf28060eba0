"""From the errors in a document's prose to the errors in its source."""

from collections.abc import Iterable
from dataclasses import replace

from lafz.formats.prose import Prose
from lafz.jobs.spelling.schema import Misspelling


def in_source(prose: Prose, errors: Iterable[Misspelling]) -> tuple[list[Misspelling], str]:
    """The errors that no markup runs through, and the source with the applied ones corrected."""
    placed, pieces, end = [], [], 0
    for error in errors:
        if (span := prose.locate(error.start, error.end)) and span.write:
            is_moved = span.start != error.start or span.end != error.end
            placed.append(replace(error, start=span.start, end=span.end) if is_moved else error)
            if error.applied:
                pieces += [prose.source[end : span.start], span.write(error.suggestions[0].word)]
                end = span.end
    return placed, "".join([*pieces, prose.source[end:]])
