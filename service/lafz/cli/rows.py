"""What the commands that classify a table's rows share."""

import io
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from itertools import islice
from pathlib import Path
from typing import TextIO

from pydantic import ValidationError

from lafz.engine.engine import Engine, Outcome
from lafz.engine.workers import answer_in_order
from lafz.errors import RequestError
from lafz.files.records import Record as Row
from lafz.files.text_files import STANDARD_INPUT
from lafz.jobs.request import Request

__all__ = ["KEEP_BYTES", "Row", "ask_rows", "opening_table"]

KEEP_BYTES = "surrogateescape"  # a row with a stray byte is marked, and comes out as it went in


@contextmanager
def opening_table(file: Path) -> Iterator[TextIO]:
    with nullcontext(sys.stdin.buffer) if file == STANDARD_INPUT else file.open("rb") as source:
        yield io.TextIOWrapper(source, "utf-8", KEEP_BYTES, newline="")


def ask_rows(
    engine: Engine, blanks: Sequence[Request], rows: Iterator[Row], workers: int = 1
) -> Iterator[list[tuple[Row, list[Outcome]]]]:
    """Answer each row with each template in `blanks`. A failure gives a string with its cause."""
    batches = iter(lambda: list(islice(rows, engine.settings.max_batch)), [])
    asked = (
        [(row, [_request(blank, row) for blank in blanks]) for row in batch] for batch in batches
    )
    work = (
        (batch, [r for _, requests in batch for r in requests if not isinstance(r, str)])
        for batch in asked
    )
    for batch, outcomes in answer_in_order(engine, work, workers):
        answers = map(_answer, outcomes)
        yield [
            (row, [r if isinstance(r, str) else next(answers) for r in requests])
            for row, requests in batch
        ]


def _request(blank: Request, row: Row) -> Request | str:
    if row.text is None or row.fault:
        return row.fault or ""
    try:
        return type(blank)(**{**dict(blank), "text": row.text})
    except ValidationError:
        return "not UTF-8 text"


def _answer(outcome: Outcome) -> Outcome:
    if isinstance(outcome, RequestError):
        return str(outcome)
    if isinstance(outcome, Exception):
        raise outcome
    return outcome
