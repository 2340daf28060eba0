"""HTML: the text between tags, outside code."""

import html
import re
from collections.abc import Iterator
from html.parser import HTMLParser
from itertools import pairwise

from lafz.errors import malformed_document
from lafz.formats.open_elements import OpenElements
from lafz.formats.placeholders import THING
from lafz.formats.prose import Context, Span, in_context, unescaped

_REFERENCE = re.compile(r"&#?\w{1,32};")
_LAST_TAG = "<br>"  # it makes the parser give up the text that it holds back


def read(source: str, elements: OpenElements | None = None) -> Iterator[Span]:
    """For a fragment, `elements` are those that are open before it."""
    parser = _Parser(source, elements or OpenElements())
    try:
        # Not closed, since that takes quadratic time over tags that never end.
        parser.feed(source + _LAST_TAG)
    except (AssertionError, ValueError):
        raise malformed_document("HTML", f"line {parser.getpos()[0]} cannot be parsed") from None
    for (start, event), (end, _) in pairwise(parser.events):
        if isinstance(event, Context):
            spans = unescaped(source, start, min(end, len(source)), _REFERENCE, _read_reference)
            yield from in_context(spans, event)
        else:
            yield Span(start, start, event)


def with_references(source: str, span: Span) -> Iterator[Span]:
    """Read the character references within a span of plain source."""
    if span.write is not str:
        return iter([span])
    return in_context(
        unescaped(source, span.start, span.end, _REFERENCE, _read_reference), span.context
    )


def reference(start: int, end: int, reading: str) -> Span:
    """The span of a character reference, such as `&amp;` or `&#2325;`."""
    is_markup = reading.isspace() or reading.isascii()
    return Span(start, end, reading, None if is_markup else _with_references)


def _read_reference(found: re.Match[str]) -> Span:
    reading = html.unescape(found[0])
    return reference(*found.span(), THING if reading == found[0] else reading)


def _with_references(word: str) -> str:
    return word.encode("ascii", "xmlcharrefreplace").decode()


class _Parser(HTMLParser):
    def __init__(self, source: str, elements: OpenElements) -> None:
        super().__init__()
        # Each one's start, and either how its markup reads or the context of its prose.
        self.events: list[tuple[int, str | Context]] = []
        self._line_starts = [0, *(found.end() for found in re.finditer("\n", source))]
        self._elements = elements

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._note(self._elements.open(tag, dict(reversed(attrs))))

    def handle_endtag(self, tag: str) -> None:
        self._note(self._elements.close(tag))

    def handle_data(self, data: str) -> None:
        self._note(self._elements.context if self._elements.is_prose else "")

    def handle_comment(self, data: str) -> None:
        self._note("")

    handle_decl = handle_pi = unknown_decl = handle_comment  # type: ignore[assignment]

    def _note(self, event: str | Context) -> None:
        line, column = self.getpos()
        self.events.append((self._line_starts[line - 1] + column, event))
