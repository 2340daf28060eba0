"""JSON: the strings that are values."""

import json
import re
from collections.abc import Iterator

from lafz.errors import malformed_document
from lafz.formats.escapes import read_escaped
from lafz.formats.prose import Span, line_break

_STRING = re.compile(r'"((?:[^"\\]++|\\.)*+)"(\s*+:)?')


def read(source: str) -> Iterator[Span]:
    """The parser gives no places. But in JSON that it accepts, this pattern finds every string."""
    try:
        json.loads(source.removeprefix("\ufeff") or "null", parse_int=str)
    except json.JSONDecodeError as error:
        raise malformed_document("JSON", f"line {error.lineno}: {error.msg}") from None
    except RecursionError:
        raise malformed_document("JSON", "it is nested too deeply") from None
    for string in _STRING.finditer(source):
        if not string[2]:
            yield from read_escaped(source, *string.span(1))
            yield line_break(string.end())
