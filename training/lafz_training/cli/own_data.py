"""The commands that train on a user's files, with no recipe."""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from lafz.errors import LafzError
from lafz_training.cli.options import (
    Change,
    Epochs,
    Out,
    Work,
    report,
)
from lafz_training.dataset import read_dataset
from lafz_training.own.base import choose_base
from lafz_training.own.labelled import read_split
from lafz_training.own.language import prepare_language
from lafz_training.own.names import check_language, check_name, destination_of


def classifier(
    file: Annotated[Path, Argument(help="A CSV or TSV file of texts and their labels.")],
    task: Annotated[str, Option(help="What requests will call this classifier.")] = "custom",
    text_column: str = "text",
    label_column: str = "label",
    language: Annotated[str, Option(help="Of the model to start from.")] = "auto",
    base: Annotated[str | None, Option(help="The name of the CoCNN to start from.")] = None,
    models: Annotated[list[Path] | None, Option(help="A further folder of models.")] = None,
    name: Annotated[str | None, Option(help="The model's.", show_default="LANGUAGE-TASK")] = None,
    epochs: Epochs = None,
    out: Out = Path("bundles"),
) -> None:
    """Make a classifier from your labelled texts, starting from a shipped model."""
    check_name("--task", task)
    split = read_split(file, text_column, label_column)
    start = choose_base(split, language, base, models)
    destination = destination_of(name or f"{start.manifest.language}-{task}", out)
    if destination.resolve() == start.folder.resolve():
        raise LafzError(f"{destination} holds the model to start from; choose another --name.")
    gaps = f" Rows without a word or a label, left out: {split.left_out:,}." * bool(split.left_out)
    print(f"Training on {len(split.train):,} texts, from {start.manifest.name}.{gaps}", flush=True)
    from lafz_training.own.classifier import build_classifier, evaluate

    build_classifier(start, split, task, file, epochs, destination)
    report = evaluate(destination, task, split.dev).report("held-out texts", thresholds=False)
    print(f"\n{report}\n")
    print(f"Wrote {destination}. Serve it with `lafz serve --models {out}`, and ask for")
    print(json.dumps({"model": destination.name, "task": task}))


def language_model(
    folder: Annotated[Path, Argument(help="Holds .txt files in UTF-8, at any depth.")],
    language: Annotated[str, Option(help="The language's tag, such as gu.")],
    name: Annotated[str | None, Option(help="The model's.", show_default="LANGUAGE-own")] = None,
    epochs: Epochs = None,
    work: Work = Path("runs"),
    out: Out = Path("bundles"),
    change: Change = None,
) -> None:
    """Make a language model and a spell checker from your texts. Run it again to resume."""
    check_language(language)
    destination = destination_of(name := name or f"{language}-own", out)
    recipe = prepare_language(folder, language, name, epochs, change, work / name)
    dataset = read_dataset(recipe, work / name)
    from lafz_training.pipeline import build_bundle

    report(destination, build_bundle(recipe, dataset, work / name, destination))
