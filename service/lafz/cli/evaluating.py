"""`lafz evaluate`"""

import json
import sys
from collections import Counter
from dataclasses import asdict
from itertools import chain, tee
from pathlib import Path
from typing import Annotated

import numpy as np
from typer import Argument, Option

from lafz.cli.options import (
    AsJson,
    Folders,
    Language,
    ModelName,
    failing_plainly,
    name_of,
    open_engine,
)
from lafz.cli.rows import ask_rows, opening_table
from lafz.errors import FileError, listing
from lafz.files.records import read_records
from lafz.jobs.classification.evaluation import Evaluation
from lafz.jobs.classification.schema import ClassifyRequest
from lafz.jobs.request import AUTO
from lafz.text.forms import label_form

_LABELS_NAMED = 10


def evaluate(
    file: Annotated[Path, Argument(help="CSV, TSV or JSON Lines; - is standard input.")],
    column: Annotated[str, Option("--column", "--text-column", help="Of the texts.")] = "text",
    label_column: Annotated[str, Option(help="Of your own labels.")] = "label",
    task: Annotated[str, Option(help="A task of `lafz models`.")] = "sentiment",
    language: Language = AUTO,
    model: ModelName = None,
    models: Folders = None,
    as_json: AsJson = False,
) -> None:
    """Score a classifier on your labelled texts."""
    with failing_plainly(), opening_table(file) as lines:
        engine, name = open_engine(models), name_of(file)
        request = ClassifyRequest(text="", task=task, language=language, model=model)
        engine.check_options(request)
        texts, labels = (
            read_records(copy, heading, (), name)
            for copy, heading in zip(tee(lines), (column, label_column), strict=True)
        )
        truths, scores, left_out = [], [], Counter[str]()
        answered = chain.from_iterable(ask_rows(engine, [request], texts))
        for (row, (answer,)), labelled in zip(answered, labels, strict=True):
            if not isinstance(answer, str) and (label := label_form(labelled.text or "")):
                truths.append(label)
                scores.append(answer.scores)
            elif row.text is not None:
                left_out[answer if isinstance(answer, str) else "no label"] += 1
        for cause, count in left_out.most_common():
            print(f"lafz: left out {count:,} of the rows: {cause}", file=sys.stderr)
        evaluation = _evaluation(truths, scores, name, task)
    print(json.dumps(asdict(evaluation), ensure_ascii=False) if as_json else evaluation.report())


def _evaluation(
    truths: list[str], scores: list[dict[str, float]], name: str, task: str
) -> Evaluation:
    if not truths:
        raise FileError(f"{name} has no row with both a label and a text that could be classified.")
    labels = sorted(set().union(*scores))
    if unknown := sorted(set(truths) - set(labels)):
        raise FileError(
            f"{name} has labels that the task {task} lacks: {listing(unknown[:_LABELS_NAMED])}. "
            f"Its labels are {listing(labels)}. Rename yours, or check --task and --label-column."
        )
    table = np.array([[score.get(label, 0) for label in labels] for score in scores])
    return Evaluation.of(labels, list(map(labels.index, truths)), table)
