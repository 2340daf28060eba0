"""The records of a table or of JSON Lines, and each written back with more columns."""

import csv
import io
import json
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, islice
from typing import Any, NamedTuple

from lafz.errors import FileError
from lafz.files.tables import BOM, LINE_ENDS, LINES_SEARCHED, Row, Table

Values = Sequence[str | float | None]

_JSON_ARRAY = re.compile(r"\[\s*(\{|$)")
_FORMULA = re.compile(r"[=@\t\r]|[+-](?![\d.]+$)")


class Record(NamedTuple):
    text: str | None  # None for a line that is no record, and so gets nothing added
    fault: str | None
    written_with: Callable[[Values], str]


def read_records(
    lines: Iterable[str], column: str, added: Sequence[str], source: str
) -> Iterator[Record]:
    """Fails at once if the file has no such column. `added` are the new columns' names."""
    lines = iter(lines)
    head = list(islice(lines, LINES_SEARCHED))
    first = next(filter(None, (line.lstrip(BOM).strip() for line in head)), "")
    if _JSON_ARRAY.match(first):
        raise FileError(f"{source} is a JSON array. Save it as JSON Lines, one object a line.")
    keys = dict.fromkeys(key for line in head for key in _object(line) or ())
    if column.lower() in map(str.lower, keys):
        return map(partial(_json_record, column, _unused(added, keys)), chain(head, lines))
    if first.startswith("{"):
        found = f"Its keys are {list(keys)[:20]}." if keys else "Each line must be one object."
        raise FileError(f"{source} has no JSON line with the key {column}. {found}")
    return _table_records(Table(chain(head, lines), [column], source), added)


def _table_records(table: Table, added: Sequence[str]) -> Iterator[Record]:
    *titles, header = table.head
    yield _unchanged("".join(titles))
    content, end = _parted(header)
    yield _unchanged(table.separator.join([content, *_unused(added, table.header)]) + end)
    for row in table:
        if any(cell.strip() for cell in row.cells):
            yield Record(table.values(row)[0], row.fault, partial(_extend_row, table, row))
        else:
            yield _unchanged(row.text)


def _extend_row(table: Table, row: Row, values: Values) -> str:
    content, end = _parted(row.text)
    width, separator = len(table.header), table.separator
    cells = ["" if value is None else str(value) for value in values]
    cells = [f"'{cell}" if _FORMULA.match(cell) else cell for cell in cells]
    before, after = [*row.cells, *[""] * width][:width], row.cells[width:]
    # As it stands, such a row would put the new cells under another heading.
    if row.fault or after or (width == 1 and separator in content):
        return _joined([*before, *cells, *after], separator) + end
    return content + separator * (1 + width - len(row.cells)) + _joined(cells, separator) + end


def _joined(cells: Sequence[str], separator: str) -> str:
    written = io.StringIO()
    csv.writer(written, delimiter=separator).writerow(cells)
    return written.getvalue().removesuffix("\r\n")


def _json_record(column: str, added: Sequence[str], line: str) -> Record:
    if not line.lstrip(BOM).strip():
        return _unchanged(line)
    content, end = _parted(line)
    if (fields := _object(line)) is None:
        wrapped = _dumps({"line": content})
        return Record("", "not a JSON object", partial(_extend_object, wrapped, end, added))
    alike = (value for key, value in fields.items() if key.lower() == column.lower())
    text = fields.get(column, next(alike, None))
    write = partial(_extend_object, content, end, _unused(added, fields))
    if isinstance(text, str):
        return Record(text, None, write)
    return Record("", f"no text under {column}", write)


def _extend_object(content: str, end: str, names: Sequence[str], values: Values) -> str:
    """Add keys by editing the text, since parsing would round numbers and merge repeated keys."""
    opened = content.rstrip().removesuffix("}")
    comma = "" if opened.rstrip().endswith("{") else ", "
    return opened + comma + _dumps(dict(zip(names, values, strict=True)))[1:] + end


def _object(line: str) -> dict[str, Any] | None:
    try:
        value = json.loads(line.lstrip(BOM))
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def _dumps(fields: dict[str, Any]) -> str:
    return json.dumps(fields, ensure_ascii=False)


def _unused(names: Sequence[str], taken: Collection[str]) -> Sequence[str]:
    while not {name.lower() for name in taken}.isdisjoint(names):
        names = [f"lafz_{name}" for name in names]
    return names


def _parted(line: str) -> tuple[str, str]:
    content = line.rstrip(LINE_ENDS)
    return content, line[len(content) :] or "\n"


def _unchanged(text: str) -> Record:
    return Record(None, None, lambda _: text)
