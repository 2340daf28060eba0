"""JSON and ARB: the strings that are values."""

import json
import re
from collections.abc import Iterator

from lafz.errors import malformed_document
from lafz.formats.escapes import read_escaped
from lafz.formats.prose import Span, line_break

_TOKEN = re.compile(r'"(?P<string>(?:[^"\\]++|\\.)*+)"(?P<colon>\s*+:)?|[\[\]{},]')
# ARB's notes and JSON-LD's settings have keys that begin with "@". These alone hold prose.
_PROSE_KEYS = {"@graph", "@list", "@set", "@value"}


def read(source: str) -> Iterator[Span]:
    """The parser gives no positions. But in JSON that it accepts, a pattern finds every string."""
    try:
        document = json.loads(source.removeprefix("\ufeff") or "null", parse_int=float)
    except json.JSONDecodeError as error:
        raise malformed_document("JSON", f"line {error.lineno}: {error.msg}") from None
    except RecursionError:
        raise malformed_document("JSON", "it is nested too deeply") from None
    locale = document.get("@@locale") if isinstance(document, dict) else None
    languages = (locale,) if isinstance(locale, str) else ()
    depth, note_depth = 0, None
    for token in _TOKEN.finditer(source):
        if (string := token["string"]) is None:
            if depth == note_depth and token[0] in ",}":
                note_depth = None
            depth += (token[0] in "[{") - (token[0] in "]}")
        elif note_depth is None and not token["colon"]:
            yield from read_escaped(source, *token.span("string"), languages)
            yield line_break(token.end())
        elif note_depth is None and string.startswith("@") and string not in _PROSE_KEYS:
            note_depth = depth
