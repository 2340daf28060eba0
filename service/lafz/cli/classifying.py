"""`lafz classify`"""

import sys
from collections.abc import Sequence
from typing import Annotated

from typer import Option

from lafz.cli.columns import DECIMALS, Columns, add_columns
from lafz.cli.options import (
    Folders,
    Language,
    ModelName,
    Output,
    TableFile,
    TextColumn,
    Workers,
    failing_plainly,
    open_engine,
)
from lafz.engine.engine import Outcome
from lafz.files.records import Values
from lafz.jobs.classification.schema import USUAL_TASK, ClassifyRequest
from lafz.jobs.detection.schema import DetectLanguageRequest
from lafz.jobs.request import AUTO

_USUAL_TASKS = [USUAL_TASK]


def classify(
    file: TableFile,
    column: TextColumn = "text",
    task: Annotated[
        list[str], Option(help="A task of `lafz models`; give it again for more.")
    ] = _USUAL_TASKS,
    details: Annotated[
        bool, Option("--details", help="Add the language that was found, and any warnings.")
    ] = False,
    output: Output = None,
    language: Language = AUTO,
    model: ModelName = None,
    models: Folders = None,
    workers: Workers = 1,
) -> None:
    """Add label, score and error columns to a file's rows. Every row is kept."""
    tasks = list(dict.fromkeys(name for given in task for name in given.split(",")))
    with failing_plainly():
        engine = open_engine(models)
        requests = [ClassifyRequest(text="", task=t, language=language, model=model) for t in tasks]
        columns = Columns(
            _headings(tasks, details),
            lambda found: _values(found[: len(tasks)], *found[len(tasks) :]),
        )
        blanks = [*requests, *[DetectLanguageRequest(text="")] * details]
        tally = add_columns(engine, blanks, columns, file, column, output, workers)
    print(tally.summary("Classified"), file=sys.stderr)
    if tally.warned and not details:
        doubt = "may be in a language that the model does not read; --details shows which"
        print(f"Of those rows, {tally.warned:,} {doubt}.", file=sys.stderr)


def _headings(tasks: Sequence[str], details: bool) -> list[str]:
    starts = [f"{task}_" for task in tasks] if len(tasks) > 1 else [""]
    answer_headings = [start + heading for start in starts for heading in ("label", "score")]
    return [*answer_headings, *(["language", "warnings"] if details else []), "error"]


def _values(outcomes: Sequence[Outcome], detection: Outcome | None = None) -> Values:
    values: list[str | float | None] = []
    for one in outcomes:
        is_fault = isinstance(one, str)
        values += (None, None) if is_fault else (one.label, round(one.scores[one.label], DECIMALS))
    if detection is not None:
        answers = [one for one in (detection, *outcomes) if not isinstance(one, str)]
        warnings = dict.fromkeys(w.detail for answer in answers for w in answer.warnings)
        values += answers[0].language if answers else None, " ".join(warnings) or None
    return [
        *values,
        " ".join(dict.fromkeys(outcome for outcome in outcomes if isinstance(outcome, str)))
        or None,
    ]
