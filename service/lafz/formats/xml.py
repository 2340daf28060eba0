"""The pieces of an XML document, with their positions."""

import html
import re
from collections.abc import Iterator
from typing import NamedTuple
from xml.parsers import expat

from lafz.errors import malformed_document

_TOKEN = re.compile(
    r"""<!--.*?--> | <\?.*?\?>
    | <!\[CDATA\[ (?P<data>.*?) \]\]>
    | <! (?: [^>"'<]++ | "[^"]*+" | '[^']*+' )*+ >?
    | < (?P<closes>/?) (?P<name>[^\s/>]++)
      (?P<attributes> (?: [^>"']++ | "[^"]*+" | '[^']*+' )*+ ) >
    | (?P<text> [^<]++ )""",
    re.VERBOSE | re.DOTALL,
)
_ATTRIBUTE = re.compile(r"""([^\s=]++)\s*+=\s*+(?:"([^"]*+)"|'([^']*+)')""")


class Piece(NamedTuple):
    kind: str  # open, close, text, or data for the content of a CDATA section
    start: int
    end: int
    name: str = ""  # of an element, without its prefix
    attributes: dict[str, str] = {}


def pieces_of(source: str, kind: str) -> Iterator[Piece]:
    """expat gives no ends of pieces. But in XML that it accepts, a pattern finds them all."""
    parser = expat.ParserCreate("utf-8")
    parser.DefaultHandler = lambda _: None  # with this handler, entities are not expanded
    try:
        parser.Parse(source.encode() if source.strip() else b"<empty/>", True)
    except expat.ExpatError as error:
        cause = f"line {error.lineno}: {expat.ErrorString(error.code)}"
        raise malformed_document(kind, cause) from None
    for token in _TOKEN.finditer(source):
        if token.lastgroup in ("text", "data"):
            yield Piece(token.lastgroup, *token.span(token.lastgroup))
        elif token["name"]:
            name, written = token["name"].rpartition(":")[2], token["attributes"]
            if not token["closes"]:
                pairs = _ATTRIBUTE.findall(written.removesuffix("/"))
                attributes = {key: html.unescape("".join(values)) for key, *values in pairs}
                yield Piece("open", *token.span(), name, attributes)
            if token["closes"] or written.endswith("/"):
                yield Piece("close", token.end(), token.end(), name)
