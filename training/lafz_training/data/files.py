"""Read the text files that training starts from."""

import lzma
from collections.abc import Iterator
from pathlib import Path

from lafz.errors import FileError
from lafz.files.tables import Table, not_utf8

DataError = FileError


def read_lines(path: Path) -> Iterator[str]:
    """The lines of a UTF-8 file, plain or .xz, without their line ends."""
    opener = lzma.open if path.suffix.lower() == ".xz" else open
    try:
        with opener(path, "rt", encoding="utf-8-sig") as file:
            for line in file:
                yield line.rstrip("\n")
    except UnicodeError as error:
        raise not_utf8(path) from error
    except (OSError, EOFError, lzma.LZMAError) as error:
        raise DataError(f"Cannot read {path}: {error}") from error


def read_columns(path: Path, *names: str, allow_gaps: bool = False) -> list[tuple[str, ...]]:
    """The named columns of a table. Without `allow_gaps`, none of their cells may be empty."""
    table, rows = Table((f"{line}\n" for line in read_lines(path)), names, str(path)), []
    for row in table:
        if not any(cell.strip() for cell in row.cells):
            continue
        values = table.values(row)
        gap = None if all(values) or allow_gaps else f"no {names[values.index('')]}"
        if fault := row.fault or gap:
            raise DataError(f"{path}, line {row.line}: {fault}.")
        rows.append(values)
    if not rows:
        raise DataError(f"{path} has a header but no rows.")
    return rows
