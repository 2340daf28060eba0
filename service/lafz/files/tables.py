"""Read a table row by row, keeping each row's text as it was written."""

import csv
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from typing import NamedTuple

from lafz.errors import FileError

BOM = "\ufeff"
LINE_ENDS = "\r\n"
LINES_SEARCHED = 1000  # the header must be among these first lines

_SEPARATORS = "\t,;|"
_LONGEST_CELL = 2**24  # also how far a quotation mark that is never closed is followed
_LONGEST_HINT = 200
_MAX_HEADER_LINES = 50
_SPREADSHEETS = (".xlsx", ".xlsm", ".xls", ".ods", ".numbers")


class Row(NamedTuple):
    line: int  # on which it starts
    text: str  # with its line end
    cells: list[str]
    fault: str | None  # why its cells cannot be trusted


class Table:
    """Reads a table's rows.

    Lines above the header are skipped, and the header's case is ignored.
    """

    def __init__(self, lines: Iterable[str], names: Sequence[str], source: str) -> None:
        """`lines` keep their line ends. `source` names the file in messages."""
        csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_CELL))
        self._lines = iter(lines)
        self._put_back: deque[str] = deque()
        self._rows_of_one_line = 0  # how many of the next rows cannot span several lines
        self.head: list[str] = []  # the lines above the header, and then all of the header
        self.separator, self.header = self._find_header(list(map(_heading, names)), source)
        self.columns = [self.header.index(_heading(name)) for name in names]
        if len(self.header) == 1 and not source.lower().endswith((".tsv", ".tsv.xz")):
            self.separator = ","
        # Tab-separated data sets hold bare quotation marks, unless the header is quoted too.
        self._has_bare_quotes = self.separator == "\t" and '"' not in self.head[-1]

    def __iter__(self) -> Iterator[Row]:
        number = len(self.head) + self._header_lines
        while (line := self._next_line()) is not None:
            lines, cells, fault = self._record(line)
            if len(self.header) == 1:
                cells = [self.separator.join(cells)] if any(cells[1:]) else cells[:1]
            if not fault and any(cell.strip() for cell in cells[len(self.header) :]):
                fault = "more cells than the header; put quotation marks round the text"
            yield Row(number, "".join(lines), cells, fault)
            number += len(lines)

    def values(self, row: Row) -> tuple[str, ...]:
        """Return the row's cells in the columns that were asked for."""
        return tuple(
            row.cells[index].strip() if index < len(row.cells) else "" for index in self.columns
        )

    def _find_header(self, names: Sequence[str], source: str) -> tuple[str, list[str]]:
        while len(self.head) < LINES_SEARCHED and (line := self._next_line()) is not None:
            lines = [line]
            # A quoted heading may hold line breaks.
            while '"' in line and len(lines) < _MAX_HEADER_LINES and (more := self._next_line()):
                lines.append(more)
            for separator in _SEPARATORS:
                cells, used = _first_record(lines, separator)
                header = list(map(_heading, cells))
                if all(header.count(name) == 1 for name in names):
                    self.head.append("".join(lines[:used]))
                    self._header_lines = used
                    self._put_back.extendleft(reversed(lines[used:]))
                    return separator, header
            self.head.append(line)
            self._put_back.extendleft(reversed(lines[1:]))
        first = next(filter(None, (line.lstrip(BOM).strip() for line in self.head)), None)
        if first is None:
            raise FileError(f"{source} is empty, so it has no header.")
        if any("\udc80" <= character <= "\udcff" or character == "\0" for character in first):
            raise not_utf8(source)
        raise FileError(
            f"{source} has no header with one column each for {', '.join(names)}. "
            f"Its first line is {first[:_LONGEST_HINT]!r}."
        )

    def _record(self, line: str) -> tuple[list[str], list[str], str | None]:
        """Return the lines of the row that starts with `line`, its cells, and any fault."""
        may_span_lines = not self._rows_of_one_line
        self._rows_of_one_line -= not may_span_lines
        if '"' not in line:
            return [line], self._split(line), None
        lines = [line]

        def further_lines() -> Iterator[str]:
            while may_span_lines and (further := self._next_line()) is not None:
                lines.append(further)
                yield further

        reader = csv.reader(
            chain([line], further_lines()),
            delimiter=self.separator,
            skipinitialspace=self.separator != "\t",
            strict=True,
        )
        try:
            cells = next(reader)
            if not self._has_bare_quotes or self._needed_quoting(lines, cells):
                return lines, cells, None
        except csv.Error:
            pass
        self._put_back.extendleft(reversed(lines[1:]))
        # A quoted cell that opens within those lines would run on to the same end, and fail there
        # too. Following each of them would take quadratic time.
        self._rows_of_one_line += max(0, len(lines) - 2)
        fault = None if self._has_bare_quotes else "a quotation mark does not end with its cell"
        return [line], self._split(line), fault

    def _needed_quoting(self, lines: Sequence[str], cells: Sequence[str]) -> bool:
        """Whether a spreadsheet added these quotes, because a cell has a tab, a line break or a
        quote.
        """
        width = len(self.header)
        if len(cells) != width:
            return False
        if any(len(self._split(line)) != width for line in lines):
            return True
        return len(lines) == 1 and '""' in lines[0]

    def _split(self, line: str) -> list[str]:
        return line.rstrip(LINE_ENDS).split(self.separator)

    def _next_line(self) -> str | None:
        return self._put_back.popleft() if self._put_back else next(self._lines, None)


def _heading(cell: str) -> str:
    return " ".join(cell.lower().split())


def _first_record(lines: Sequence[str], separator: str) -> tuple[list[str], int]:
    """Return the first record's cells, and the number of lines that it takes."""
    first = lines[0][:_LONGEST_CELL].lstrip(BOM)
    read = partial(csv.reader, delimiter=separator, skipinitialspace=True)
    try:
        reader = read([first, *lines[1:]], strict=True)
        return next(reader, []), reader.line_num
    except csv.Error:
        return next(read([first]), []), 1


def not_utf8(source: object) -> FileError:
    if str(source).lower().endswith(_SPREADSHEETS):
        return FileError(f"{source} is a spreadsheet; save it as CSV, in UTF-8.")
    return FileError(f"{source} is not UTF-8 text; save it as UTF-8, or a spreadsheet as CSV.")
