"""The `lafz-train` command. Keras is imported late, so that help and bad files answer at once."""

import json
import os
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from lafz.errors import LafzError
from lafz_training.materials import read_materials
from lafz_training.recipe import built_in_recipes, load_recipe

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


@app.command()
def run(
    source: RecipeSource,
    data: Data = Path("data"),
    work: Work = Path("runs"),
    out: Out = Path("bundles"),
) -> None:
    """Train all that a recipe names and export the bundle. Run it again to resume."""
    recipe = load_recipe(source)
    materials = read_materials(recipe, data)
    from lafz_training.pipeline import build_bundle

    manifest = build_bundle(recipe, materials, work / recipe.name, out / recipe.name)
    tasks = {name: task.scores for name, task in manifest.tasks.items()}
    print(json.dumps({"bundle": str(out / recipe.name), **manifest.scores, "tasks": tasks}))


@app.command()
def pretrain(source: RecipeSource, data: Data = Path("data"), work: Work = Path("runs")) -> None:
    """Train the language model alone, under any Keras back end. `run` carries on from it."""
    recipe = load_recipe(source)
    materials = read_materials(recipe, data)
    from lafz_training import pretraining

    pretraining.pretrain(recipe, materials, work / recipe.name)


@app.command()
def recipes() -> None:
    """List the built-in recipes."""
    print("\n".join(built_in_recipes()))


def main() -> None:
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    try:
        app()
    except (LafzError, OSError) as error:
        raise SystemExit(f"lafz-train: {error}") from None
