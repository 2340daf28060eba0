"""gettext's .po: the translations, but not the header's."""

import re
from collections.abc import Iterator

from lafz.errors import malformed_document
from lafz.formats.escapes import read_escaped
from lafz.formats.prose import Span, Tags, line_break
from lafz.text.lines import Lines

# As for msgfmt, line ends count only within comments and strings.
_TOKEN = re.compile(
    r"""[\s\ufeff]++ | \#[^\r\n]*+
    | (?P<keyword> domain | msgctxt | msgid_plural | msgid | msgstr ) (?: \s*+ \[ \s*+\d++\s*+ \] )?
    | "(?P<string> (?: [^"\\\r\n]++ | \\\r\n | \\. )*+ )"
    | (?P<fault> . )""",
    re.VERBOSE | re.DOTALL,
)
_LANGUAGE = re.compile(r"(?:^|\\n)Language:[ \t]*+([\w@.-]++)", re.IGNORECASE)


def read(source: str) -> Iterator[Span]:
    """No parser of .po gives the positions of strings, so this scans the tokens itself."""
    keyword, is_header, header = "", False, list[str]()
    languages: Tags = ()
    for token in _TOKEN.finditer(source):
        if token["fault"]:
            line = 1 + Lines(source).index(token.start())
            raise malformed_document("gettext", f"line {line} is no string and no comment")
        if token["keyword"]:
            if header:
                languages, header = tuple(_LANGUAGE.findall("".join(header))[:1]), []
            # The header is the entry with an empty msgid and no msgctxt.
            is_header = keyword != "msgctxt" if token["keyword"] == "msgid" else is_header
            keyword = token["keyword"]
            yield line_break(token.start())
        elif not token["string"]:
            continue
        elif keyword == "msgid":
            is_header = False
        elif keyword == "msgstr" and is_header:
            header.append(token["string"])
        elif keyword == "msgstr":
            yield from read_escaped(source, *token.span("string"), languages)
