"""SRT and WebVTT: in each block, the lines below the one with the times."""

import re
from collections.abc import Iterator

from lafz.formats.prose import Span, line_break, unescaped

_CUE = re.compile(r"^[ \t\d:.,]++-->[^\n]*+\n((?:[ \t]*+[^\s][^\n]*+\n?)*+)", re.MULTILINE)
# Styles and speakers, positions, and the number and times of a cue that no empty line comes before.
_MARKUP = re.compile(r"<[^<>\n]*+>|\{\\[^{}\n]*+\}|^[ \t\d:.,]++-->.*+", re.MULTILINE)


def read(source: str) -> Iterator[Span]:
    for cue in _CUE.finditer(source):
        yield from unescaped(source, *cue.span(1), _MARKUP, lambda found: Span(*found.span(), ""))
        yield line_break(cue.end())
