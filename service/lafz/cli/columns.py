"""Copy a table with further columns, which hold the answers for each row."""

import sys
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from lafz.cli.rows import KEEP_BYTES, ask_rows, opening_table
from lafz.engine.engine import Engine, Outcome
from lafz.files.output import replacing
from lafz.files.records import Values, read_records
from lafz.files.text_files import name_of
from lafz.jobs.request import Request

DECIMALS = 4


class Columns(NamedTuple):
    """The last column says why a row has no answer."""

    headings: Sequence[str]
    values: Callable[[Sequence[Outcome]], Values]


@dataclass
class Tally:
    rows: int = 0
    failed: int = 0
    warned: int = 0

    def summary(self, verb: str) -> str:
        marked = f"; the error column says why {self.failed:,} could not be" if self.failed else ""
        return f"{verb} {self.rows - self.failed:,} of {self.rows:,} rows{marked}."


def add_columns(
    engine: Engine,
    blanks: Sequence[Request],
    columns: Columns,
    file: Path,
    column: str,
    output: Path | None,
    workers: int,
) -> Tally:
    """Ask each of `blanks` about the text in `column` of each row. Every row is kept."""
    from rich.console import Console  # the other commands start sooner without it
    from rich.progress import Progress

    tally = Tally()
    for blank in blanks:
        engine.check_options(blank)
    with ExitStack() as stack:
        # The output is opened first, so that it replaces the input only after that is closed.
        sink = stack.enter_context(replacing(output, file)) if output else sys.stdout.buffer
        lines = stack.enter_context(opening_table(file))
        rows = read_records(lines, column, columns.headings, name_of(file))
        is_seen = sys.stderr.isatty() and not sink.isatty()
        progress = Progress(
            console=Console(stderr=True), disable=not is_seen, redirect_stdout=False
        )
        size = file.stat().st_size if file.is_file() else None
        bar = stack.enter_context(progress).add_task("Reading", total=size)
        for batch in ask_rows(engine, blanks, rows, workers):
            for row, outcomes in batch:
                values = () if row.text is None else columns.values(outcomes)
                sink.write(row.written_with(values).encode(errors=KEEP_BYTES))
                tally.rows += bool(values)
                tally.failed += bool(values and values[-1])
                tally.warned += any(getattr(outcome, "warnings", None) for outcome in outcomes)
            sink.flush()
            progress.update(bar, completed=lines.buffer.tell() if size else 0)
    return tally
