"""From a position in a text to its line."""

import re
from bisect import bisect_right

_LINE_END = re.compile(r"\r\n?|\n")


class Lines:
    def __init__(self, text: str) -> None:
        self._text, self._starts = text, [0, *(end.end() for end in _LINE_END.finditer(text))]

    def index(self, position: int) -> int:
        """Lines count from 0."""
        return bisect_right(self._starts, position) - 1

    def start(self, index: int) -> int:
        return self._starts[index] if index < len(self._starts) else len(self._text)

    def text(self, index: int) -> str:
        return self._text[self.start(index) : self.start(index + 1)]
