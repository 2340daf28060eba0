"""Android's strings.xml: the strings, the plurals and the string arrays."""

import re
from collections.abc import Iterator

from lafz.formats import html
from lafz.formats.escapes import read_escaped
from lafz.formats.placeholders import THING
from lafz.formats.prose import Span, line_break
from lafz.formats.xml import pieces_of

_STRINGS = ["string"], ["plurals", "item"], ["string-array", "item"]
_REFERENCE = re.compile(r"\s*+[@?]")  # to another resource


def read(source: str) -> Iterator[Span]:
    names: list[str] = []
    hidden_from = None  # the depth of the open element whose text is no prose
    for kind, start, end, name, attributes in pieces_of(source, "Android's XML"):
        is_in_a_string = names[1:2] in _STRINGS or names[1:3] in _STRINGS
        if kind == "open":
            # <xliff:g> holds what must not be translated.
            if hidden_from is None and (name == "g" or attributes.get("translatable") == "false"):
                hidden_from = len(names)
                yield Span(start, start, THING)
            names.append(name)
        elif kind == "close":
            names.pop()
            hidden_from = None if hidden_from == len(names) else hidden_from
            if name in ("string", "item", "br", "li", "p"):
                yield line_break(end)
        elif is_in_a_string and hidden_from is None and not _REFERENCE.match(source, start, end):
            for span in read_escaped(source, start, end):
                yield from html.with_references(source, span) if kind == "text" else [span]
