"""The steps from a pretrained model to its bundle that every architecture shares."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TypeVar

import keras

from lafz_training.data.labelled import LabelledTask
from lafz_training.data.more_labelled import with_more_texts
from lafz_training.export.draft import Draft
from lafz_training.fitting.blending import add_blends
from lafz_training.sections import CommonRecipe
from lafz_training.toolkit import Components

Network = TypeVar("Network", bound=keras.Model)


def in_float32(trained: keras.Model, new: Network) -> Network:
    """Export works on a copy, whatever the precision of training."""
    new.set_weights(trained.get_weights())
    return new


def add_classifiers(
    draft: Draft,
    recipe: CommonRecipe,
    tasks: Mapping[str, LabelledTask],
    work: Path,
    make: Callable[[LabelledTask, Path, Path], None],
) -> None:
    """`make` takes a task, the path of its checkpoint and the path of its graph."""
    tasks = with_more_texts(tasks, recipe, Components(draft.seal()))
    for name, task in tasks.items():
        make(task, work / f"classifier-{name}.npz", draft.task_graph(name))
        draft.add_task(name, task, recipe.tasks[name], {})
    add_blends(draft, recipe, tasks)
