"""What the commands of `lafz-train` share."""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from lafz.bundles.manifest import Manifest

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


def report(folder: Path, manifest: Manifest) -> None:
    tasks = {name: task.scores for name, task in manifest.tasks.items()}
    print(json.dumps({"bundle": str(folder), **manifest.scores, "tasks": tasks}))
