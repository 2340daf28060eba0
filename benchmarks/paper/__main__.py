"""python -m benchmarks.paper --help"""

import hashlib
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from statistics import fmean, stdev
from typing import Annotated

import typer
from typer import Option

from benchmarks.accuracy.material import Material
from benchmarks.paper import architectures, correction, folds
from benchmarks.paper.architectures import RECIPES, arm_recipe
from benchmarks.records import recorded
from lafz.bundles.manifest import Scores
from lafz.engine.engine import Engine
from lafz.engine.model import Model
from lafz.engine.settings import Settings
from lafz.jobs.next_word.schema import PredictNextRequest
from lafz_training.bert.recipe import BertRecipe
from lafz_training.data.labelled import read_task
from lafz_training.recipe_files import load_recipe, read_layers
from lafz_training.sections import CommonRecipe
from lafz_training.tables import markdown

app = typer.Typer(help="Each command prints a table.", add_completion=False, no_args_is_help=True)

Data = Annotated[Path, Option(help="Laid out as for training.")]
Work = Annotated[Path, Option(help="Keeps finished runs, so that a second call resumes.")]
Change = Annotated[str | None, Option(metavar="RECIPE", help="Settings that win over an arm's.")]

_WORK = Path("runs/paper")
_LANGUAGES = ("bn", "hi")


@app.command("architectures")
def compare_architectures(
    data: Data,
    targets: Annotated[int, Option(help="How many words each arm trains on.")] = 128_000,
    change: Change = None,
    work: Work = _WORK,
) -> None:
    """Parameters, training speed and perplexity of five architectures."""
    rows = {}
    for language in _LANGUAGES:
        recipes = {arm: arm_recipe(arm, language, change) for arm in architectures.ARMS}
        left_out = data / language / "corpus/train/wikipedia.txt.xz"
        texts = architectures.Texts(recipes["cocnn"], data, left_out)
        runs = {arm: (recipe, targets) for arm, recipe in recipes.items()}
        for arm, (recipe, length) in (runs | {"frequencies": (recipes["cocnn"], 0)}).items():
            measure = partial(architectures.score, recipe, texts, length)
            name = f"{language} {arm}"
            rows[name] = recorded(work, f"{name} {length} {_digest(recipe)}", measure)
    _print(rows)


@app.command("correction")
def compare_correctors(data: Data) -> None:
    """The shipped Vocabulary Learners beside phonetic rules."""
    rows: dict[str, Scores] = {}
    for language in _LANGUAGES:
        scores = correction.score(_shipped(language), Material(data, language, "test"))
        rows |= {f"{language} {name}": figures for name, figures in scores.items()}
    _print(rows)


@app.command("folds")
def compare_classifiers(
    data: Data,
    bert: Annotated[bool, Option(help="Also train multilingual BERT on the first fold.")] = True,
    change: Change = None,
    work: Work = _WORK,
) -> None:
    """Five-fold accuracy and macro-F1 on Hindi hate speech and product reviews."""
    model, rows = _shipped("hi"), {}
    layers = read_layers(str(RECIPES / "multilingual-bert.toml"), change)
    rival = BertRecipe.model_validate(layers)
    for name, labels in folds.TASKS.items():
        task = read_task(
            load_recipe("hi").tasks[name],
            data,
            model.components.tokeniser,
            model.components.vocabulary.count,
        )
        parts = list(folds.folds(task, labels))
        scores = [
            recorded(work, f"{name} {i} {model.digest[:12]}", partial(folds.cocnn_scores, model, f))
            for i, f in enumerate(parts)
        ]
        columns = {key: [fold[key] for fold in scores] for key in scores[0]}
        rows[f"{name} CoCNN+, mean"] = {key: fmean(values) for key, values in columns.items()}
        rows[f"{name} CoCNN+, deviation"] = {key: stdev(values) for key, values in columns.items()}
        rows[f"{name} CoCNN+, first fold"] = scores[0]
        if bert:
            measure = partial(folds.bert_scores, rival, data, parts[0])
            rows[f"{name} BERT, first fold"] = recorded(work, f"{name} {_digest(rival)}", measure)
    _print(rows)


def _shipped(language: str) -> Model:
    return Engine(Settings(), defer=True).model_for(PredictNextRequest(language=language))


def _digest(recipe: CommonRecipe) -> str:
    return hashlib.sha256(recipe.model_dump_json().encode()).hexdigest()[:12]


def _print(rows: Mapping[str, Scores]) -> None:
    columns = list(next(iter(rows.values())))
    cells = [[name, *(_cell(s[c]) if c in s else "" for c in columns)] for name, s in rows.items()]
    print(markdown(["", *columns], cells))


def _cell(figure: float) -> str:
    return f"{figure:,}" if isinstance(figure, int) else f"{figure:,.1f}"


if __name__ == "__main__":
    app()
