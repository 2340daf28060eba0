"""The backslash escapes of JSON, gettext, .properties and the formats like them."""

import json
import re
from collections.abc import Iterator

from lafz.formats.placeholders import FILE_ENDING
from lafz.formats.prose import Context, Span, Tags, in_context, unescaped

_ESCAPE = re.compile(r"\\(?:[uU][0-9A-Fa-f]{4}|(?:\r\n?|\n)[ \t\f]*|.)", re.DOTALL)
# & or _ marks the next letter as a menu's shortcut, even within a word.
_ESCAPE_OR_SHORTCUT = re.compile(rf"{_ESCAPE.pattern}|[&_](?=[^\x00-\x7f])", re.DOTALL)
_FILE_NAME = re.compile(rf"{FILE_ENDING}$")
_SURROGATES = range(0xD800, 0xE000)


def context_of(source: str, start: int, end: int, languages: Tags) -> Context:
    """If a string ends like a file name, all of it may be one, spaces included."""
    return Context(languages, may_change=not _FILE_NAME.search(source, start, end))


def read_escaped(source: str, start: int, end: int, languages: Tags = ()) -> Iterator[Span]:
    context = context_of(source, start, end, languages)
    return in_context(unescaped(source, start, end, _ESCAPE_OR_SHORTCUT, _read), context)


def _read(found: re.Match[str]) -> Span:
    code = found[0][1:]
    if len(code) == 5 and code[0] in "uU":
        point = int(code[1:], 16)
        return Span(
            *found.span(),
            "\ufffd" if point in _SURROGATES else chr(point),
            _in_ascii if code[0] == "u" else None,
        )
    if not code or code[0] in "\r\n":  # a shortcut, or a line that goes on
        return Span(*found.span(), "")
    return Span(*found.span(), "\n" if code in "nrtfbv" else code)


def _in_ascii(word: str) -> str:
    return json.dumps(word)[1:-1]
