"""HTML: the text between tags, outside code."""

import html
import re
from collections.abc import Iterator
from html.parser import HTMLParser

from lafz.errors import malformed_document
from lafz.formats.prose import THING, Span, unescaped

_NOT_PROSE = {"code", "kbd", "math", "pre", "samp", "script", "style", "svg", "textarea", "var"}
_INLINE = {
    *("a", "abbr", "b", "bdi", "big", "cite", "em", "font", "i", "mark", "q", "s", "small"),
    *("span", "strong", "time", "u", "wbr"),
}
_REFERENCE = re.compile(r"&#?\w{1,32};")
_LAST_TAG = "<br>"  # it makes the parser give up the text that it holds back


def read(source: str) -> Iterator[Span]:
    parser = _Parser(source)
    try:
        # Not closed, since that takes quadratic time over tags that never end.
        parser.feed(source + _LAST_TAG)
    except (AssertionError, ValueError):
        raise malformed_document("HTML", f"line {parser.getpos()[0]} cannot be parsed") from None
    for (start, reading), (end, _) in zip(parser.events, parser.events[1:], strict=False):
        if reading is None:
            yield from unescaped(source, start, min(end, len(source)), _REFERENCE, read_reference)
        else:
            yield Span(start, start, reading)


def read_reference(found: re.Match[str]) -> Span:
    reading = html.unescape(found[0])
    if reading == found[0]:
        return Span(*found.span(), THING)
    is_markup = reading.isspace() or reading.isascii()
    return Span(*found.span(), reading, None if is_markup else _with_references)


def _with_references(word: str) -> str:
    return word.encode("ascii", "xmlcharrefreplace").decode()


class _Parser(HTMLParser):
    def __init__(self, source: str) -> None:
        super().__init__()
        self.events: list[tuple[int, str | None]] = []  # each one's start; None is for prose
        self._line_starts = [0, *(found.end() for found in re.finditer("\n", source))]
        self._skipped_to: str | None = None

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in _NOT_PROSE and not self._skipped_to:
            self._note(THING)
            self._skipped_to = tag
        else:
            self._note("" if tag in _INLINE else "\n")

    def handle_endtag(self, tag: str) -> None:
        self._note("" if tag in _INLINE else "\n")
        if tag == self._skipped_to:
            self._skipped_to = None

    def handle_data(self, data: str) -> None:
        self._note(None)

    def handle_comment(self, data: str) -> None:
        self._note("")

    handle_decl = handle_pi = unknown_decl = handle_comment  # type: ignore[assignment]

    def _note(self, reading: str | None) -> None:
        line, column = self.getpos()
        self.events.append(
            (self._line_starts[line - 1] + column, "" if self._skipped_to else reading)
        )
