"""`lafz evaluate`"""

import json
import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import asdict
from itertools import chain, repeat, tee
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from lafz.cli.columns import DECIMALS
from lafz.cli.options import AsJson, Folders, Language, ModelName, failing_plainly, open_engine
from lafz.cli.rows import KEEP_BYTES, ask_rows, opening_table
from lafz.errors import FileError, listing
from lafz.files.output import replacing
from lafz.files.records import read_records
from lafz.files.text_files import STANDARD_INPUT, name_of
from lafz.jobs.classification.breakdown import Breakdown, Judged
from lafz.jobs.classification.schema import ClassifyRequest
from lafz.jobs.moderation.schema import TASK, ModerateRequest
from lafz.jobs.request import AUTO, Request
from lafz.text.categories import CATEGORIES
from lafz.text.forms import label_form

_LABELS_NAMED = 10
_ADDED = "answer", "score", "language"


def evaluate(
    file: Annotated[Path, Argument(help="CSV, TSV or JSON Lines; - is standard input.")],
    column: Annotated[str, Option("--column", "--text-column", help="Of the texts.")] = "text",
    label_column: Annotated[str, Option(help="Of your own labels.")] = "label",
    category_column: Annotated[
        str | None, Option(help="Of the categories of `lafz moderate`, for the task hate.")
    ] = None,
    task: Annotated[str, Option(help="A task of `lafz models`.")] = "sentiment",
    mistakes: Annotated[
        Path | None, Option(metavar="FILE", help="Write the rows with a wrong answer to it.")
    ] = None,
    language: Language = AUTO,
    model: ModelName = None,
    models: Folders = None,
    as_json: AsJson = False,
) -> None:
    """Score a classifier on your labelled texts."""
    with failing_plainly(), ExitStack() as stack:
        if mistakes and mistakes.exists() and file != STANDARD_INPUT and mistakes.samefile(file):
            raise FileError("--mistakes must not name the file that is scored.")
        if category_column and task != TASK:
            raise FileError(f"--category-column needs --task {TASK}.")
        engine, name = open_engine(models), name_of(file)
        sink = stack.enter_context(replacing(mistakes)) if mistakes else None
        copies = iter(tee(stack.enter_context(opening_table(file)), 3))
        texts = read_records(next(copies), column, _ADDED, name)
        labels = read_records(next(copies), label_column, (), name)
        categories = _categories(next(copies), category_column, task, name)
        del copies  # a copy that nobody reads would hold every line
        blanks: list[Request] = [
            ClassifyRequest(text="", task=task, language=language, model=model)
        ]
        blanks += [ModerateRequest(text="", language=language, model=model)] * bool(categories)
        for blank in blanks:
            engine.check_options(blank)
        judged, left_out = list[Judged](), Counter[str]()
        answered = chain.from_iterable(ask_rows(engine, blanks, texts))
        for (row, answers), labelled, named in zip(
            answered, labels, categories or repeat(frozenset[str]()), strict=False
        ):
            answer, label = answers[0], label_form(labelled.text or "")
            fault = next((one for one in answers if isinstance(one, str)), None)
            if row.text is None:
                if sink and not (judged or left_out):  # the header
                    sink.write(row.written_with(()).encode(errors=KEEP_BYTES))
            elif fault or not label:
                left_out[fault or "no label"] += 1
            else:
                scores = {label_form(one): score for one, score in answer.scores.items()}
                by_category = answers[1].scores if categories else {}
                judged.append(Judged(label, scores, answer.language, named, by_category))
                if sink and label_form(answer.label) != label:
                    score = round(answer.scores[answer.label], DECIMALS)
                    written = row.written_with([answer.label, score, answer.language])
                    sink.write(written.encode(errors=KEEP_BYTES))
        for cause, count in left_out.most_common():
            print(f"lafz: left out {count:,} of the rows: {cause}", file=sys.stderr)
        _check_labels(judged, name, task)
        breakdown = Breakdown.of(judged)
    parts = asdict(breakdown)
    print(
        json.dumps(parts.pop("whole") | parts, ensure_ascii=False)
        if as_json
        else breakdown.report()
    )


def _categories(
    lines: Iterable[str], column: str | None, task: str, name: str
) -> Iterator[frozenset[str]] | None:
    """Each row's categories. A column that is not named is used only if the table has it."""
    if task != TASK:
        return None
    try:
        records = read_records(lines, column or "category", (), name)
    except FileError:
        if column:
            raise
        return None
    cells = (re.split(r"[,;|]", label_form(record.text or "")) for record in records)
    return (frozenset(re.sub(r"[ -]+", "_", one.strip()) for one in cell) - {""} for cell in cells)


def _check_labels(judged: list[Judged], name: str, task: str) -> None:
    if not judged:
        raise FileError(f"{name} has no row with both a label and a text that could be classified.")
    labels = sorted(set().union(*(one.scores for one in judged)))
    if unknown := sorted({one.label for one in judged} - set(labels)):
        raise FileError(
            f"{name} has labels that the task {task} lacks: {listing(unknown[:_LABELS_NAMED])}. "
            f"Its labels are {listing(labels)}. Rename yours, or check --task and --label-column."
        )
    if others := sorted(set().union(*(one.categories for one in judged)) - set(CATEGORIES)):
        print(
            f"lafz: no figures for {listing(others[:_LABELS_NAMED])}, since the categories are "
            f"{listing(CATEGORIES)}",
            file=sys.stderr,
        )
