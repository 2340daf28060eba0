"""The comments with which a writer switches the checks off for a line, a range or a file."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from lafz.formats.prose import Prose, Span
from lafz.text.lines import Lines

_COMMENT = re.compile(
    r"(?:<!--|/\*|//|[#!]|NOTE)[ \t]{0,8}lafz[:-] ?ignore-(line|next-line|start|end|file)\b",
    re.IGNORECASE,
)


class Ignored:
    def __init__(self, prose: Prose, has_comments: bool) -> None:
        """Without `has_comments`, as in plain text, such words count wherever they stand."""
        self._edges: list[int] = []  # the start and the end of each ignored range, in order
        for start, end in sorted(_ranges(prose, has_comments)):
            if self._edges and start <= self._edges[-1]:
                self._edges[-1] = max(self._edges[-1], end)
            else:
                self._edges += start, end

    def __bool__(self) -> bool:
        return bool(self._edges)

    def __contains__(self, position: int) -> bool:
        return bisect_right(self._edges, position) % 2 == 1


def _ranges(prose: Prose, has_comments: bool) -> Iterator[tuple[int, int]]:
    source, opened = prose.source, None
    if "ignore-" not in source.lower():
        return
    lines, spans = Lines(source), sorted(prose.spans, key=lambda span: span[:2])
    for comment in _COMMENT.finditer(source):
        index = bisect_right(spans, position := comment.start(1), key=lambda span: span.start) - 1
        if has_comments and index >= 0 and _is_an_example(comment, spans[index]):
            continue
        scope, line = comment[1].lower(), lines.index(position)
        if scope == "file":
            yield 0, len(source)
        elif scope.endswith("line"):
            line += scope == "next-line"
            yield lines.start(line), lines.start(line + 1)
        elif scope == "start" and opened is None:
            opened = position
        elif scope == "end" and opened is not None:
            yield opened, position
            opened = None
    if opened is not None:
        yield opened, len(source)


def _is_an_example(comment: re.Match[str], span: Span) -> bool:
    """Within prose or a block of code, the words are no comment."""
    position = comment.start(1)
    is_read = span.reading.startswith(comment[1], position - span.start)
    return position < span.end and (is_read or not span.write)
