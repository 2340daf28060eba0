"""gettext's .po: the translations, but not the header's."""

import re
from collections.abc import Iterator

from lafz.errors import malformed_document
from lafz.formats.escapes import read_escaped
from lafz.formats.prose import Span, line_break

_LINE = re.compile(r"[^\r\n]*+(?:\r\n?|\n)?")
_STRING = re.compile(
    r'[\s\ufeff]*+(?:(msgctxt|msgid_plural|msgid|msgstr)(?:\[\d+\])?\s*+)?"((?:[^"\\]++|\\.)*+)"\s*+'
)


def read(source: str) -> Iterator[Span]:
    """Line by line, since no parser of .po gives the places of strings."""
    keyword, is_header = "", True
    for number, line in enumerate(_LINE.finditer(source), 1):
        if line[0].strip(" \t\r\n\ufeff")[:1] in ("", "#"):
            continue
        if not (string := _STRING.fullmatch(source, *line.span())):
            raise malformed_document("gettext", f"line {number} is no string and no comment")
        if string[1]:
            keyword = string[1]
            yield line_break(line.start())
        if keyword == "msgid":
            is_header = not string[2] and (is_header or bool(string[1]))
        elif keyword == "msgstr" and not is_header:
            yield from read_escaped(source, *string.span(2))
