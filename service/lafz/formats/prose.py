"""A document's prose as one text, and the way from a place in it back to the source."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import regex

# In the place of code or a placeholder. It reads as a number, so an ending after it is left alone.
THING = "0"

_PLACEHOLDER = re.compile(
    r"""
      (?P<gap> \\[nrt] | &nbsp; | </?(?:br|p|div|li|td|h[1-6])\b[^<>]{0,500}>
        | \{[\w.]{1,64},\ ?\w{1,16}, )
    | (?P<tag> </?[A-Za-z][\w:.-]{0,63}(?:\s{1,16}[\w:-]{1,64}=[^<>]{0,500})?\ ?/?> )
    | &\#?\w{1,16};
    | %(?:\([^()\s]{1,64}\)|\d{1,2}\$)?[-+\#0]?\d{0,3}(?:\.\d{1,2})?l{0,2}[sdifr@]
    | %[{<]\w{1,64}[}>]
    | \{\{[^{}]{0,200}\}\} | \{%[^{}]{0,200}%\} | \$?\{[\w.\[\]]{0,64}(?:[:!,][^{}\n]{0,64})?\}
    | \$[A-Za-z_]\w{0,63} | \b[A-Za-z0-9]{1,64}(?:_[A-Za-z0-9]{1,64}){1,8}
    """,
    re.VERBOSE | re.ASCII,
)
_LETTERS = regex.compile(r"[\p{L}\p{M}]{2}")


class Span(NamedTuple):
    """A stretch of the source, and how it reads. Any other stretch reads as nothing."""

    start: int
    end: int
    reading: str
    # Turns a correction into source. None for markup, which no correction may touch.
    write: Callable[[str], str] | None = None


def as_it_is(source: str, start: int, end: int) -> Span:
    return Span(start, end, source[start:end], str)


def line_break(at: int) -> Span:
    return Span(at, at, "\n")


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


class Prose:
    def __init__(self, source: str, spans: Sequence[Span]) -> None:
        self.source, self.spans = source, [span for span in spans if span.reading]
        self._starts = [0, *accumulate(len(span.reading) for span in self.spans)]
        # Each placeholder keeps its length, so that no place moves.
        self.text = _PLACEHOLDER.sub(_blank, "".join([span.reading for span in self.spans]))

    def locate(self, start: int, end: int) -> Span | None:
        """The source of `text[start:end]`, or None if markup lies within it."""
        first, last = (bisect_right(self._starts, at) - 1 for at in (start, end - 1))
        spans = self.spans[first : last + 1]
        reading = "".join(span.reading for span in spans[1:-1])
        if not all(span.write for span in spans) or "\n" in reading:
            return None
        if any(one.end != other.start for one, other in pairwise(spans)):
            return None
        escaped = [span.write for span in spans if span.write is not str]
        head, tail = spans[0], spans[-1]
        source_start = head.start + (start - self._starts[first]) * (head.write is str)
        source_end = tail.end - (self._starts[last + 1] - end) * (tail.write is str)
        if not escaped and self.source[source_start:source_end] != self.text[start:end]:
            return None
        return Span(source_start, source_end, self.text[start:end], escaped[0] if escaped else str)


def _blank(found: re.Match[str]) -> str:
    text, (start, end) = found.string, found.span()
    is_in_a_word = _LETTERS.fullmatch(text[max(start - 1, 0) : start] + text[end : end + 1])
    # Not spaces, which the checker may close up.
    return ("\n" if found["gap"] or (found["tag"] and not is_in_a_word) else THING) * (end - start)
