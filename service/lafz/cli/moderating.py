"""`lafz moderate`"""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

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
from lafz.errors import RequestError
from lafz.files.records import Values
from lafz.files.text_files import read_words
from lafz.jobs.moderation.schema import USUAL_THRESHOLD, ModerateRequest
from lafz.jobs.request import AUTO
from lafz.text.categories import CATEGORIES

_HEADINGS = [
    "flagged",
    "score",
    "categories",
    *CATEGORIES,
    "masked",
    "language",
    "warnings",
    "error",
]


def moderate(
    file: TableFile,
    column: TextColumn = "text",
    threshold: Annotated[
        list[str] | None, Option(help="Such as 0.8, or threat=0.3; give it again for more.")
    ] = None,
    allowed_words: Annotated[Path | None, Option(help="A file with one entry a line.")] = None,
    blocked_words: Annotated[Path | None, Option(help="A file with one entry a line.")] = None,
    output: Output = None,
    language: Language = AUTO,
    model: ModelName = None,
    models: Folders = None,
    workers: Workers = 1,
) -> None:
    """Add each post's flag, scores, categories and masked text to a file's rows."""
    with failing_plainly():
        engine = open_engine(models)
        blank = ModerateRequest(
            text="",
            language=language,
            model=model,
            threshold=_thresholds(threshold or []),
            allowed_words=read_words(allowed_words, keeps_tags=True) if allowed_words else [],
            blocked_words=read_words(blocked_words, keeps_tags=True) if blocked_words else [],
        )
        engine.check_size(blank)
        tally = add_columns(
            engine, [blank], Columns(_HEADINGS, _values), file, column, output, workers
        )
    print(tally.summary("Moderated"), file=sys.stderr)


def _thresholds(given: Sequence[str]) -> dict[Any, float]:
    """A number with no category is for every category that has none of its own."""
    pairs = (item.rpartition("=") for option in given for item in option.split(","))
    try:
        numbers = {name.strip().lower(): float(number) for name, _, number in pairs}
    except ValueError:
        raise RequestError("invalid_value", "A threshold is like 0.8 or threat=0.3.") from None
    return dict.fromkeys(CATEGORIES, numbers.pop("", USUAL_THRESHOLD)) | numbers


def _values(outcomes: Sequence[Outcome]) -> Values:
    (answer,) = outcomes
    if isinstance(answer, str):
        return [*[None] * (len(_HEADINGS) - 1), answer]
    return [
        answer.flagged,
        round(answer.score, DECIMALS),
        ",".join(answer.categories) or None,
        *(round(answer.scores[name], DECIMALS) for name in CATEGORIES),
        answer.masked,
        answer.language,
        " ".join(warning.detail for warning in answer.warnings) or None,
        None,
    ]
