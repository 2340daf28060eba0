"""Read the text files that training starts from."""

import csv
import lzma
from collections.abc import Iterator, Sequence
from pathlib import Path

from lafz.errors import LafzError

_SEPARATORS = "\t,;|"


class DataError(LafzError):
    """A data file cannot be used; the message names the file and the cause."""


def read_lines(path: Path) -> Iterator[str]:
    """The lines of a UTF-8 file, plain or .xz, without their line ends."""
    opener = lzma.open if path.suffix.lower() == ".xz" else open
    try:
        with opener(path, "rt", encoding="utf-8-sig") as file:
            for line in file:
                yield line.rstrip("\n")
    except UnicodeError as error:
        raise DataError(f"{path} is not UTF-8 text; save it as UTF-8.") from error
    except (OSError, EOFError, lzma.LZMAError) as error:
        raise DataError(f"Cannot read {path}: {error}") from error


def read_columns(path: Path, *names: str) -> list[tuple[str, ...]]:
    """The named columns of a table. What stands above its header is passed over."""
    lines = list(read_lines(path))
    header_line, separator, header = _find_header(path, lines, names)
    columns = [header.index(name.lower()) for name in names]
    # Tab-separated data sets hold bare quotation marks, so they need a quoted header too.
    is_quoted = separator != "\t" or '"' in lines[header_line - 1]
    rows = csv.reader(
        (f"{line}\n" for line in lines[header_line:]),
        delimiter=separator,
        quoting=csv.QUOTE_MINIMAL if is_quoted else csv.QUOTE_NONE,
        strict=True,
    )
    table = []
    try:
        for row in rows:
            cells = [cell.strip() for cell in row]
            if not any(cells):
                continue
            if any(cells[len(header) :]) or not all(c < len(cells) and cells[c] for c in columns):
                raise csv.Error(f"expected one value for each of {', '.join(header)}")
            table.append(tuple(cells[column] for column in columns))
    except csv.Error as error:
        raise DataError(f"{path}, line {header_line + rows.line_num}: {error}.") from None
    if not table:
        raise DataError(f"{path} has a header but no rows.")
    return table


def _find_header(
    path: Path, lines: Sequence[str], names: Sequence[str]
) -> tuple[int, str, list[str]]:
    for number, line in enumerate(lines, 1):
        for separator in _SEPARATORS:
            header = [cell.strip('" \t').lower() for cell in line.split(separator)]
            if all(header.count(name.lower()) == 1 for name in names):
                return number, separator, header
    raise DataError(f"{path} has no header with one column each for {', '.join(names)}.")
