"""`lafz classify`"""

import sys
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from lafz.cli.options import (
    Folders,
    Language,
    ModelName,
    Workers,
    failing_plainly,
    name_of,
    open_engine,
)
from lafz.cli.rows import KEEP_BYTES, ask_rows, opening_table
from lafz.engine.engine import Outcome
from lafz.files.output import replacing
from lafz.files.records import Values, read_records
from lafz.jobs.classification.schema import ClassifyRequest
from lafz.jobs.detection.schema import DetectLanguageRequest
from lafz.jobs.request import AUTO

_DECIMALS = 4
_USUAL_TASKS = ["sentiment"]


def classify(
    file: Annotated[Path, Argument(help="CSV, TSV or JSON Lines; - is standard input.")],
    column: Annotated[str, Option(help="The column, or JSON key, of the texts.")] = "text",
    task: Annotated[
        list[str], Option(help="A task of `lafz models`; give it again for more.")
    ] = _USUAL_TASKS,
    details: Annotated[
        bool, Option("--details", help="Add the language that was found, and any warnings.")
    ] = False,
    output: Annotated[
        Path | None, Option("--output", "-o", help="By default, standard output.")
    ] = None,
    language: Language = AUTO,
    model: ModelName = None,
    models: Folders = None,
    workers: Workers = 1,
) -> None:
    """Add label, score and error columns to a file's rows. Every row is kept."""
    from rich.console import Console  # the other commands start sooner without it
    from rich.progress import Progress

    tasks = list(dict.fromkeys(name for given in task for name in given.split(",")))
    with failing_plainly(), ExitStack() as stack:
        engine = open_engine(models)
        requests = [ClassifyRequest(text="", task=t, language=language, model=model) for t in tasks]
        for request in requests:
            engine.check_options(request)
        # The output is opened first, so that it replaces the input only after that is closed.
        sink = stack.enter_context(replacing(output, file)) if output else sys.stdout.buffer
        lines = stack.enter_context(opening_table(file))
        rows = read_records(lines, column, _headings(tasks, details), name_of(file))

        is_seen = sys.stderr.isatty() and not sink.isatty()
        progress = Progress(
            console=Console(stderr=True), disable=not is_seen, redirect_stdout=False
        )
        size = file.stat().st_size if file.is_file() else None
        bar, done, failed = stack.enter_context(progress).add_task("Classifying", total=size), 0, 0
        warned = 0
        blanks = [*requests, *[DetectLanguageRequest(text="")] * details]
        for batch in ask_rows(engine, blanks, rows, workers):
            for row, outcomes in batch:
                values = (
                    ()
                    if row.text is None
                    else _values(outcomes[: len(tasks)], *outcomes[len(tasks) :])
                )
                sink.write(row.written_with(values).encode(errors=KEEP_BYTES))
                done, failed = done + bool(values), failed + bool(values and values[-1])
                warned += any(getattr(outcome, "warnings", None) for outcome in outcomes)
            sink.flush()
            progress.update(bar, completed=lines.buffer.tell() if size else 0)
    marked = f"; the error column says why {failed:,} could not be" if failed else ""
    print(f"Classified {done - failed:,} of {done:,} rows{marked}.", file=sys.stderr)
    if warned and not details:
        doubt = "may be in a language that the model does not read; --details shows which"
        print(f"Of those rows, {warned:,} {doubt}.", file=sys.stderr)


def _headings(tasks: Sequence[str], details: bool) -> list[str]:
    starts = [f"{task}_" for task in tasks] if len(tasks) > 1 else [""]
    answer_headings = [start + heading for start in starts for heading in ("label", "score")]
    return [*answer_headings, *(["language", "warnings"] if details else []), "error"]


def _values(outcomes: Sequence[Outcome], detection: Outcome | None = None) -> Values:
    values: list[str | float | None] = []
    for one in outcomes:
        is_fault = isinstance(one, str)
        values += (None, None) if is_fault else (one.label, round(one.scores[one.label], _DECIMALS))
    if detection is not None:
        answers = [one for one in (detection, *outcomes) if not isinstance(one, str)]
        warnings = dict.fromkeys(w.detail for answer in answers for w in answer.warnings)
        values += answers[0].language if answers else None, " ".join(warnings) or None
    return [
        *values,
        " ".join(dict.fromkeys(outcome for outcome in outcomes if isinstance(outcome, str)))
        or None,
    ]
