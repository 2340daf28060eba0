"""Read the text files that training starts from."""

import lzma
from collections.abc import Iterator
from pathlib import Path

from lafz.errors import LafzError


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
    """The named columns of a tab-separated file with a header and no quoting."""
    rows = (
        (number, [cell.strip() for cell in line.split("\t")])
        for number, line in enumerate(read_lines(path), 1)
        if line.strip()
    )
    for _, cells in rows:
        header = [cell.lower() for cell in cells]
        if set(names) <= set(header):
            break
    else:
        raise DataError(f"{path} has no tab-separated header with the columns {', '.join(names)}.")
    columns = [header.index(name) for name in names]
    table = []
    for number, cells in rows:
        if any(cells[len(header) :]) or not all(c < len(cells) and cells[c] for c in columns):
            raise DataError(f"{path}, line {number}: expected one value for each of {header}.")
        table.append(tuple(cells[column] for column in columns))
    return table
