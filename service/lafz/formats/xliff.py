"""XLIFF 1.2 and 2: the translations."""

from collections.abc import Iterator
from typing import NamedTuple

from lafz.formats import html
from lafz.formats.placeholders import THING
from lafz.formats.prose import Context, Span, as_it_is, in_context, line_break
from lafz.formats.xml import Piece, pieces_of

_CODE = {"ph", "bpt", "ept", "it", "x", "bx", "ex", "sc", "ec", "cp"}  # of the source document
_OTHER_TRANSLATIONS = {"alt-trans", "match", "ignorable", "bin-unit"}
_LANGUAGES = "target-language", "trgLang"


class _Element(NamedTuple):
    is_target: bool = False
    is_hidden: bool = False
    context: Context = Context()


def read(source: str) -> Iterator[Span]:
    stack = [_Element()]
    for piece in pieces_of(source, "XLIFF"):
        if piece.kind == "open":
            stack.append(element := _within(stack[-1], piece))
            if element.is_target and element.is_hidden:
                yield Span(piece.start, piece.start, THING)
        elif piece.kind == "close":
            stack.pop()
            if piece.name == "target":
                yield line_break(piece.end)
        elif stack[-1].is_target and not stack[-1].is_hidden:
            span = as_it_is(source, piece.start, piece.end)
            spans = html.with_references(source, span) if piece.kind == "text" else iter([span])
            yield from in_context(spans, stack[-1].context)


def _within(parent: _Element, piece: Piece) -> _Element:
    name, attributes = piece.name, piece.attributes
    names = (*_LANGUAGES, "xml:lang") if name == "target" else _LANGUAGES
    languages = tuple(filter(None, map(attributes.get, names)))
    is_protected = attributes.get("translate") == "no" or attributes.get("mtype") == "protected"
    return _Element(
        parent.is_target or name == "target",
        parent.is_hidden or is_protected or name in _CODE or name in _OTHER_TRANSLATIONS,
        Context(languages) if languages else parent.context,
    )
