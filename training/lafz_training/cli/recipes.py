"""The commands that run a recipe."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from lafz.bundles.bundle import read_bundle
from lafz.common.arrays import Floats
from lafz_training.bert.comparison import ARMS, arm_scores, markdown_table
from lafz_training.bert.recipe import BertRecipe
from lafz_training.cli.options import Change, Data, Out, RecipeSource, StartFrom, Work, report
from lafz_training.dataset import Dataset, read_dataset
from lafz_training.detection.recipe import DetectorRecipe
from lafz_training.recipe import Part, Recipe
from lafz_training.recipe_files import RecipeError, built_in_recipes, load_recipe
from lafz_training.start import read_start

_NEED_NO_CORPUS = {Part.CLASSIFIERS, Part.GRAMMAR, Part.TRANSLITERATION_TABLES}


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
    report(out / recipe.name, manifest)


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
    if isinstance(recipe, Recipe) and parts and _NEED_NO_CORPUS.issuperset(parts):
        from lafz_training.fitting.stages import refit_apart

        report(
            folder,
            refit_apart(recipe, data, folder, work / recipe.name, parts, task or recipe.tasks),
        )
        return
    dataset = (
        read_bert_dataset(recipe, data, normal_form)
        if isinstance(recipe, BertRecipe)
        else read_dataset(recipe, data, normal_form)
    )
    if task:
        dataset = replace(dataset, tasks={name: dataset.tasks[name] for name in task})
    from lafz_training.fitting import stages

    report(folder, stages.refit(recipe, dataset, folder, work / recipe.name, parts))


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


def recipes() -> None:
    """List the built-in recipes."""
    print("\n".join(built_in_recipes()))
