"""Markdown: the text of paragraphs, headings, lists, tables, footnotes and links' labels."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
import pyromark

from lafz.errors import RequestError
from lafz.formats import html
from lafz.formats.open_elements import OpenElements
from lafz.formats.placeholders import THING
from lafz.formats.prose import Context, Span, as_it_is, line_break

_FRONT_MATTER = re.compile(
    r"""\ufeff? (?: ---[ \t]*+\r?\n .*? ^(?:---|\.\.\.)[ \t]*+\r?$
                  | \+\+\+[ \t]*+\r?\n .*? ^\+\+\+[ \t]*+\r?$ )?""",
    re.DOTALL | re.MULTILINE | re.VERBOSE,
)
_LONE_RETURN = re.compile(r"\r(?!\n)")
# Tables are not parsed: a bar already parts words, and a parser fills in every missing cell.
_OPTIONS = (
    pyromark.Options.ENABLE_FOOTNOTES
    | pyromark.Options.ENABLE_MATH
    | pyromark.Options.ENABLE_STRIKETHROUGH
)
_INLINE = {"Emphasis", "Strong", "Strikethrough", "Link", "Image"}
_THINGS = {"Code", "InlineMath", "DisplayMath"}
# The label of such a link is also its address, or the name of its definition.
_NAMES_AS_LABELS = {"Autolink", "Email", "Shortcut", "Collapsed"}


class _Event(NamedTuple):
    kind: str  # such as Start, End or Text
    name: str  # of the element that starts or ends
    value: Any  # that element's fields, or the text
    start: int
    end: int


def read(source: str) -> Iterator[Span]:
    events, elements = _events(source), OpenElements()
    is_in_heading = False
    depth = len(elements)  # before the current block's inline HTML
    for event in events:
        kind, name, value, start, end = event
        if kind == "Start" and name == "HtmlBlock":
            yield from _html_block(source, list(_contents(events)), elements)
            depth = len(elements)
        elif kind == "Start" and _is_not_prose(event):
            for _ in _contents(events):
                pass
            yield Span(start, end, THING if name in _INLINE else "\n")
        elif kind in ("Start", "End") and name not in _INLINE:
            # An inline tag that is never closed, as in "the <var> tag", ends with its block.
            elements.close_down_to(depth)
            depth = len(elements)
            is_in_heading = kind == "Start" and name == "Heading"
            yield line_break(start if kind == "Start" else end)
        elif kind == "InlineHtml":
            yield from _html(value, start, elements, is_one_tag=True)
        elif kind == "Text" and elements.is_prose:
            is_plain = source[start:end] == value
            span = as_it_is(source, start, end) if is_plain else html.reference(start, end, value)
            # A link to a heading is made of the heading's words, so changing them would break it.
            context = (
                Context(elements.context.languages, False) if is_in_heading else elements.context
            )
            yield Span(span.start, span.end, span.reading, span.write, context)
        elif kind in _THINGS:
            yield Span(start, end, THING)
        elif kind in ("SoftBreak", "FootnoteReference", "HardBreak", "Rule"):
            yield Span(start, end, " " if kind in ("SoftBreak", "FootnoteReference") else "\n")


def after_front_matter(source: str) -> int:
    front_matter = _FRONT_MATTER.match(_LONE_RETURN.sub("\n", source))
    return front_matter.end() if front_matter else 0


def _events(source: str) -> Iterator[_Event]:
    """The parser's events after the front matter, with positions in code points."""
    source = _LONE_RETURN.sub("\n", source)
    offset = after_front_matter(source)
    # The parser counts UTF-8 bytes. A byte starts a character unless its top bits are 10.
    starts_a_character = np.frombuffer(f"\n{source[offset:]}".encode(), np.uint8) >> 6 != 2
    positions = (starts_a_character.cumsum() + (offset - 1)).data
    event: Any
    for event, span in pyromark.events_with_range(source[offset:], options=_OPTIONS):
        kind, value = _unpacked(event)
        name, value = _unpacked(value) if kind in ("Start", "End") else ("", value)
        yield _Event(kind, name, value, positions[span["start"]], positions[span["end"]])


def _unpacked(variant: str | dict[str, Any]) -> tuple[str, Any]:
    return (variant, None) if isinstance(variant, str) else next(iter(variant.items()))


def _is_not_prose(event: _Event) -> bool:
    if event.name == "Link":
        return event.value["link_type"] in _NAMES_AS_LABELS
    return event.name in ("CodeBlock", "Image")


def _contents(events: Iterator[_Event]) -> Iterator[_Event]:
    """Take the events of the element that has just started, up to its end."""
    depth = 1
    for event in events:
        if not (depth := depth + (event.kind == "Start") - (event.kind == "End")):
            return
        yield event


def _html_block(source: str, lines: list[_Event], elements: OpenElements) -> Iterator[Span]:
    """In a quotation or a list, the marks that begin each line become spaces."""
    if not lines:
        return
    pieces, done = list[str](), lines[0].start
    for line in lines:
        pieces += " " * (line.start - done), source[line.start : line.end]
        done = line.end
    yield from _html("".join(pieces), lines[0].start, elements)
    yield line_break(done)


def _html(
    fragment: str, offset: int, elements: OpenElements, is_one_tag: bool = False
) -> Iterator[Span]:
    with suppress(RequestError):  # any text is Markdown, so HTML that is broken is passed over
        for span in html.read(fragment, elements):
            if not (is_one_tag and span.write):
                yield span._replace(start=offset + span.start, end=offset + span.end)
