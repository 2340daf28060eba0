"""A document's prose as one text, and the way from a position in it back to the source."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from lafz.formats.placeholders import without_placeholders

Tags = tuple[str, ...]  # language tags as a document or a path spells them, the nearest first


class Context(NamedTuple):
    """What a document says about a stretch of its prose."""

    languages: Tags = ()
    may_change: bool = True  # if not, an error is reported and never applied


class Span(NamedTuple):
    """A part of the source, and the prose that it stands for. Source in no span is not read."""

    start: int
    end: int
    reading: str
    # Turns a correction into source. None for markup, which no correction may touch.
    write: Callable[[str], str] | None = None
    context: Context = Context()


class Location(NamedTuple):
    """Where some words of the prose are in the source."""

    start: int
    end: int
    write: Callable[[str], str] | None  # None if they must not be changed


def as_it_is(source: str, start: int, end: int) -> Span:
    return Span(start, end, source[start:end], str)


def line_break(position: int) -> Span:
    return Span(position, position, "\n")


def whole(source: str) -> Iterator[Span]:
    yield as_it_is(source, 0, len(source))


def unescaped(
    source: str,
    start: int,
    end: int,
    escape: re.Pattern[str],
    read: Callable[[re.Match[str]], Span],
) -> Iterator[Span]:
    for found in escape.finditer(source, start, end):
        yield as_it_is(source, start, found.start())
        yield read(found)
        start = found.end()
    yield as_it_is(source, start, end)


def in_context(spans: Iterator[Span], context: Context) -> Iterator[Span]:
    return spans if context == Context() else (span._replace(context=context) for span in spans)


class Prose:
    def __init__(self, source: str, spans: Sequence[Span]) -> None:
        self.source, self.spans = source, [span for span in spans if span.reading]
        self._starts = [0, *accumulate(len(span.reading) for span in self.spans)]
        self.text = without_placeholders("".join([span.reading for span in self.spans]))

    def declarations(self) -> list[tuple[int, Tags]]:
        """Each position in `text` from which the document declares other languages."""
        changes: list[tuple[int, Tags]] = [(0, ())]
        for start, span in zip(self._starts, self.spans, strict=False):
            if span.write and span.context.languages != changes[-1][1]:
                changes.append((start, span.context.languages))
        return changes

    def source_range(self, start: int, end: int) -> tuple[int, int]:
        """The source of `text[start:end]`, with any markup that lies within it."""
        first, last = self._span_index(start), self._span_index(end - 1)
        head, tail = self.spans[first], self.spans[last]
        return (
            head.start + (start - self._starts[first]) * (head.write is str),
            tail.end - (self._starts[last + 1] - end) * (tail.write is str),
        )

    def locate(self, start: int, end: int) -> Location | None:
        """Return the source span of `text[start:end]`, or None if markup lies within it."""
        first = self._span_index(start)
        if (span := self.spans[first]).write is str and end <= self._starts[first + 1]:
            shift = span.start - self._starts[first]  # as most words do, it lies in plain source
            if not self.source.startswith(self.text[start:end], start + shift):
                return None
            return Location(start + shift, end + shift, str if span.context.may_change else None)
        spans = self.spans[first : self._span_index(end - 1) + 1]
        reading = "".join(span.reading for span in spans[1:-1])
        if not all(span.write for span in spans) or "\n" in reading:
            return None
        if any(one.end != other.start for one, other in pairwise(spans)):
            return None
        source_start, source_end = self.source_range(start, end)
        escaped = [span for span in spans if span.write is not str]
        if not escaped and self.source[source_start:source_end] != self.text[start:end]:
            return None
        # An escaped soft hyphen or joiner was put there on purpose, and a correction would lose it.
        only_invisible = escaped and not any(span.reading.isprintable() for span in escaped)
        if only_invisible or not all(span.context.may_change for span in spans):
            return Location(source_start, source_end, None)
        return Location(source_start, source_end, escaped[0].write if escaped else str)

    def _span_index(self, position: int) -> int:
        return bisect_right(self._starts, position) - 1
