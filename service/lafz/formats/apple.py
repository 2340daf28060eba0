"""Apple's .strings: the values."""

import re
from collections.abc import Iterator

from lafz.errors import malformed_document
from lafz.formats.escapes import read_escaped
from lafz.formats.prose import Span, line_break
from lafz.text.lines import Lines

_TOKEN = re.compile(
    r"""[\s\ufeff]++ | /\*.*?\*/ | //[^\r\n]*+
    | "(?P<string> (?: [^"\\]++ | \\. )*+ )"
    | (?P<sign> [=;] ) | [\w.$:-]++
    | (?P<fault> . )""",
    re.VERBOSE | re.DOTALL,
)


def read(source: str) -> Iterator[Span]:
    is_value = False
    for token in _TOKEN.finditer(source):
        if token["fault"]:
            line = 1 + Lines(source).index(token.start())
            raise malformed_document("a .strings file", f"line {line} is no string and no comment")
        if token["sign"]:
            is_value = token["sign"] == "="
        elif token["string"] and is_value:
            yield from read_escaped(source, *token.span("string"))
            yield line_break(token.end())
            is_value = False
