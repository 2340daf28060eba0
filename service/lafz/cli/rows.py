"""What the commands that classify a table's rows share."""

import io
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path

from pydantic import ValidationError

from lafz.cli.options import STANDARD_INPUT
from lafz.engine.engine import Engine, Outcome
from lafz.errors import NotFoundError, RequestError
from lafz.files.records import Record as Row
from lafz.jobs.classification.schema import ClassifyRequest
from lafz.jobs.request import Request

__all__ = ["KEEP_BYTES", "Row", "ask_rows", "check_choice", "opening_table"]

KEEP_BYTES = "surrogateescape"  # a row with a stray byte is marked, and comes out as it went in


@contextmanager
def opening_table(file: Path) -> Iterator[io.TextIOWrapper]:
    with nullcontext(sys.stdin.buffer) if file == STANDARD_INPUT else file.open("rb") as source:
        yield io.TextIOWrapper(source, "utf-8", KEEP_BYTES, newline="")


def check_choice(engine: Engine, request: ClassifyRequest) -> None:
    """A wrong option would otherwise mark every row."""
    if not request.leaves_language_open:
        engine.model_for(request)
    elif request.task not in (tasks := {task for m in engine.models for task in m.manifest.tasks}):
        raise NotFoundError("unknown_task", f"No such task. There are: {', '.join(sorted(tasks))}.")


def ask_rows(engine: Engine, blank: Request, rows: Sequence[Row]) -> list[Outcome]:
    """For each row its answer, or a string that says why it has none."""
    asked = [_request(blank, row) for row in rows]
    outcomes = iter(engine.answer([item for item in asked if not isinstance(item, str)]))
    return [item if isinstance(item, str) else _answer(next(outcomes)) for item in asked]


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
