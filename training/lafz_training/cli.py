"""The `lafz-train` command. Keras is imported late, so that help and bad files answer at once."""

import json
import os
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from lafz.arrays import Floats
from lafz.bundles.bundle import read_bundle
from lafz.bundles.manifest import Manifest
from lafz.errors import LafzError
from lafz.files.output import print_in_utf8
from lafz.signals import unwind_on_sigterm
from lafz_training.bert.comparison import ARMS, arm_scores, markdown_table
from lafz_training.bert.recipe import BertRecipe
from lafz_training.dataset import Dataset, read_dataset
from lafz_training.detection.recipe import DetectorRecipe
from lafz_training.own.base import choose_base
from lafz_training.own.labelled import read_split
from lafz_training.own.language import prepare_language
from lafz_training.own.names import check_language, check_name, destination_of
from lafz_training.recipe import Part, Recipe, RecipeError, built_in_recipes, load_recipe
from lafz_training.start import read_start

app = typer.Typer(
    help="Train Lafz's models and export them as bundles.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)

RecipeSource = Annotated[
    str, Argument(metavar="RECIPE", help="A .toml file, or the name of a built-in recipe.")
]
Data = Annotated[Path, Option(help="The folder that the recipe's data paths lie in.")]
Work = Annotated[Path, Option(help="Where checkpoints go, in a folder of the model's name.")]
Out = Annotated[Path, Option(help="Where the bundle goes, in a folder of the model's name.")]
Change = Annotated[
    str | None, Option(metavar="RECIPE", help="Settings that win over the recipe's own.")
]
StartFrom = Annotated[
    Path | None, Option(metavar="BUNDLE", help="Train on from this CoCNN's language model.")
]
Epochs = Annotated[
    float | None, Option(min=0.01, help="Passes over the texts.", show_default="by their number")
]


@app.command()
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


@app.command("language")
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

    _report(destination, build_bundle(recipe, dataset, work / name, destination))


@app.command()
def run(
    source: RecipeSource,
    data: Data = Path("data"),
    work: Work = Path("runs"),
    out: Out = Path("bundles"),
    change: Change = None,
    start_from: StartFrom = None,
) -> None:
    """Train all that a recipe names and export the bundle. Run it again to resume."""
    recipe = _recipe_to_train(source, change, start_from)
    folders = work / recipe.name, out / recipe.name
    if isinstance(recipe, DetectorRecipe):
        from lafz_training.detection.pipeline import build_detector

        manifest = build_detector(recipe, data, out / recipe.name)
    elif isinstance(recipe, BertRecipe):
        from lafz_training.bert.dataset import read_bert_dataset

        bert_dataset = read_bert_dataset(recipe, data)
        from lafz_training.bert.pipeline import build_bert_bundle

        manifest = build_bert_bundle(recipe, bert_dataset, *folders)
    else:
        dataset, start = _dataset_and_start(recipe, data, start_from)
        from lafz_training.pipeline import build_bundle

        manifest = build_bundle(recipe, dataset, *folders, start)
    _report(out / recipe.name, manifest)


def _dataset_and_start(
    recipe: Recipe, data: Path, start_from: Path | None
) -> tuple[Dataset, list[Floats]]:
    if start_from is None:
        return read_dataset(recipe, data), []
    dataset = read_dataset(recipe, data, read_bundle(start_from).manifest.normal_form)
    return dataset, read_start(start_from, recipe, dataset.vocabulary)


def _recipe_to_train(
    source: str, change: str | None, start_from: Path | None
) -> Recipe | BertRecipe | DetectorRecipe:
    recipe = load_recipe(source, change)
    if start_from and not isinstance(recipe, Recipe):
        raise RecipeError(f"--start-from is for a CoCNN, and {source} is another kind of recipe.")
    return recipe


def _with_network(recipe: Recipe | BertRecipe | DetectorRecipe) -> Recipe | BertRecipe:
    if isinstance(recipe, DetectorRecipe):
        raise RecipeError(f"{recipe.name} has no network; make it with `lafz-train run`.")
    return recipe


@app.command()
def refit(
    source: RecipeSource,
    data: Data = Path("data"),
    out: Out = Path("bundles"),
    change: Change = None,
    part: Annotated[list[Part] | None, Option(help="Train just this part of a CoCNN anew.")] = None,
    task: Annotated[
        list[str] | None, Option(help="Train just this task's classifier anew.")
    ] = None,
    work: Work = Path("runs"),
) -> None:
    """Keep the networks of a bundle in --out, and fit all its other parts anew."""
    from lafz_training.bert.dataset import read_bert_dataset

    recipe = _with_network(load_recipe(source, change))
    parts = [*(part or ()), *([Part.CLASSIFIERS] if task else ())]
    if parts and isinstance(recipe, BertRecipe):
        raise RecipeError(f"--part and --task are for a CoCNN, and {source} has an [encoder].")
    if unknown := sorted(set(task or ()) - set(recipe.tasks)):
        raise RecipeError(f"{source} has no task {', '.join(unknown)}.")
    normal_form = read_bundle(folder := out / recipe.name).manifest.normal_form
    dataset = (
        read_bert_dataset(recipe, data, normal_form)
        if isinstance(recipe, BertRecipe)
        else read_dataset(recipe, data, normal_form)
    )
    if task:
        dataset = replace(dataset, tasks={name: dataset.tasks[name] for name in task})
    from lafz_training.fitting import stages

    _report(folder, stages.refit(recipe, dataset, folder, work / recipe.name, parts))


def _report(folder: Path, manifest: Manifest) -> None:
    tasks = {name: task.scores for name, task in manifest.tasks.items()}
    print(json.dumps({"bundle": str(folder), **manifest.scores, "tasks": tasks}))


@app.command()
def pretrain(
    source: RecipeSource,
    data: Data = Path("data"),
    work: Work = Path("runs"),
    change: Change = None,
    start_from: StartFrom = None,
) -> None:
    """Train the language model alone, under any Keras back end. `run` carries on from it."""
    recipe = _with_network(_recipe_to_train(source, change, start_from))
    if isinstance(recipe, BertRecipe):
        from lafz_training.bert.dataset import read_bert_dataset

        bert_dataset = read_bert_dataset(recipe, data)
        from lafz_training.bert.pretraining import pretrain_encoder

        pretrain_encoder(recipe, bert_dataset, work / recipe.name)
    else:
        dataset, start = _dataset_and_start(recipe, data, start_from)
        from lafz_training import pretraining

        pretraining.pretrain(recipe, dataset, work / recipe.name, start)


@app.command()
def compare(
    sources: Annotated[
        list[str] | None,
        Argument(metavar="[RECIPE]...", help="By default, the arms of the BERT paper."),
    ] = None,
    data: Data = Path("data"),
    work: Work = Path("runs"),
    change: Change = None,
) -> None:
    """Pretrain BERT or RoBERTa recipes in turn, and print a table of their scores."""
    arms: dict[str, BertRecipe] = {}
    for source in sources or ARMS:
        recipe = load_recipe(source, change)
        if not isinstance(recipe, BertRecipe):
            raise RecipeError(f"{source} has no [encoder]; only BERTs and RoBERTas are compared.")
        if arms.setdefault(recipe.name, recipe) != recipe:
            raise RecipeError(f"Two recipes have the name {recipe.name}; rename one.")
    print(markdown_table({name: arm_scores(arm, data, work / name) for name, arm in arms.items()}))


@app.command()
def recipes() -> None:
    """List the built-in recipes."""
    print("\n".join(built_in_recipes()))


def main() -> None:
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    os.environ.setdefault("TRANSFORMERS_NO_ADVISORY_WARNINGS", "1")  # that PyTorch is absent
    print_in_utf8()
    unwind_on_sigterm()
    try:
        app()
    except (LafzError, OSError) as error:
        raise SystemExit(f"lafz-train: {error}") from None
    except ModuleNotFoundError as error:
        remedy = "install Lafz with its `training` extra"
        raise SystemExit(f"lafz-train: {error.name} is missing; {remedy}.") from None
