"""Java's .properties: the values."""

import re
from collections.abc import Iterator

from lafz.formats.escapes import read_escaped
from lafz.formats.prose import Span, line_break

_GOES_ON = r"\\(?:\r\n|[\r\n])[ \t\f]*+"
_ENTRY = re.compile(
    rf"""[\s\ufeff]*+
    (?: [\#!][^\r\n]*+
      | (?: {_GOES_ON} | \\. | [^\\=:\ \t\f\r\n] )*+
        (?: [\ \t\f] | {_GOES_ON} )*+ [=:]?
        (?P<value> (?: {_GOES_ON} | \\.? | [^\\\r\n]++ )*+ ) )""",
    re.VERBOSE,
)


def read(source: str) -> Iterator[Span]:
    """Yield the spans of the values, by the grammar of java.util.Properties.load."""
    for entry in _ENTRY.finditer(source):
        if entry["value"]:
            yield from read_escaped(source, *entry.span("value"))
            yield line_break(entry.end())
