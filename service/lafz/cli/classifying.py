"""`lafz classify`"""

import io
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from itertools import islice
from pathlib import Path
from typing import Annotated

from pydantic import ValidationError
from rich.console import Console
from rich.progress import Progress
from typer import Argument, Option

from lafz.cli.options import (
    STANDARD_INPUT,
    Folders,
    Language,
    ModelName,
    failing_plainly,
    name_of,
    open_engine,
)
from lafz.engine.engine import Engine, Outcome
from lafz.errors import NotFoundError, RequestError
from lafz.files.output import replacing
from lafz.files.records import Record, Values, read_records
from lafz.jobs.classification.schema import Classification, ClassifyRequest
from lafz.jobs.request import AUTO

_ADDED = ("label", "score", "error")
_DECIMALS = 4
_KEEP_BYTES = "surrogateescape"  # a row with a stray byte is marked, and comes out as it went in


def classify(
    file: Annotated[Path, Argument(help="CSV, TSV or JSON Lines; - is standard input.")],
    column: Annotated[str, Option(help="The column, or JSON key, of the texts.")] = "text",
    task: Annotated[str, Option(help="A task of `lafz models`.")] = "sentiment",
    output: Annotated[
        Path | None, Option("--output", "-o", help="By default, standard output.")
    ] = None,
    language: Language = AUTO,
    model: ModelName = None,
    models: Folders = None,
) -> None:
    """Add label, score and error columns to a file's rows. Every row is kept."""
    with failing_plainly(), ExitStack() as stack:
        engine = open_engine(models)
        request = ClassifyRequest(text="", task=task, language=language, model=model)
        _check_choice(engine, request)
        # Entered first, so that the input is closed before an output takes its place.
        sink = stack.enter_context(replacing(output)) if output else sys.stdout.buffer
        source = (
            sys.stdin.buffer if file == STANDARD_INPUT else stack.enter_context(file.open("rb"))
        )
        lines = io.TextIOWrapper(source, "utf-8", _KEEP_BYTES, newline="")
        records = read_records(lines, column, _ADDED, name_of(file))

        is_seen = sys.stderr.isatty() and not sink.isatty()
        progress = Progress(
            console=Console(stderr=True), disable=not is_seen, redirect_stdout=False
        )
        size = file.stat().st_size if file.is_file() else None
        bar, done, failed = stack.enter_context(progress).add_task("Classifying", total=size), 0, 0
        while batch := list(islice(records, engine.settings.max_batch)):
            for record, values in zip(batch, _label(engine, request, batch), strict=True):
                sink.write(record.written_with(values).encode(errors=_KEEP_BYTES))
                done, failed = done + bool(values), failed + bool(values and values[-1])
            sink.flush()
            progress.update(bar, completed=source.tell() if size else 0)
    marked = f"; the error column says why {failed:,} could not be" if failed else ""
    print(f"Classified {done - failed:,} of {done:,} rows{marked}.", file=sys.stderr)


def _check_choice(engine: Engine, request: ClassifyRequest) -> None:
    """A wrong option would otherwise mark every row."""
    if not request.leaves_language_open:
        engine.model_for(request)
    elif request.task not in (tasks := {task for m in engine.models for task in m.manifest.tasks}):
        raise NotFoundError("unknown_task", f"No such task. There are: {', '.join(sorted(tasks))}.")


def _label(engine: Engine, blank: ClassifyRequest, batch: Sequence[Record]) -> Iterator[Values]:
    asked = [_request(blank, record) for record in batch]
    outcomes = iter(engine.answer([item for item in asked if isinstance(item, ClassifyRequest)]))
    for item in asked:
        if isinstance(item, ClassifyRequest):
            yield _values(next(outcomes))
        else:
            yield (None, None, item) if item else ()


def _request(blank: ClassifyRequest, record: Record) -> ClassifyRequest | str | None:
    """Or why there can be none."""
    if record.text is None or record.fault:
        return record.fault
    try:
        return ClassifyRequest(**{**dict(blank), "text": record.text})
    except ValidationError:
        return "not UTF-8 text"


def _values(outcome: Outcome) -> Values:
    if isinstance(outcome, RequestError):
        return None, None, str(outcome)
    if isinstance(outcome, Exception):
        raise outcome
    assert isinstance(outcome, Classification)
    return outcome.label, round(outcome.scores[outcome.label], _DECIMALS), None
