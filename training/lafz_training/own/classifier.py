"""Fine-tune a CoCNN on a user's texts, and write a bundle that holds that classifier alone."""

import math
import shutil
import tempfile
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from lafz.bundles.bundle import Bundle, read_bundle
from lafz.bundles.lexicon import Entry, Lexicon
from lafz.bundles.manifest import LEXICON, OFFENSIVE_WORDS, TOP_WORDS, Source
from lafz.jobs.loading import load_model
from lafz.runtime.cache import CnnvecCache
from lafz.runtime.graphs import Runtime
from lafz.text.tokens import tokenise
from lafz_training.data.labelled import encode_task
from lafz_training.export.draft import check_destination, drafting, new_manifest
from lafz_training.export.networks import export_classifier
from lafz_training.export.restoring import restore_language_model
from lafz_training.fine_tuning import fine_tune
from lafz_training.fitting.stages import add_blends
from lafz_training.own.labelled import Labelled, Split
from lafz_training.recipe import Recipe
from lafz_training.sections import TaskRecipe

_LEAST_STEPS = 80  # a small file is read more often


def build_classifier(
    base: Bundle, split: Split, task: str, file: Path, epochs: float | None, destination: Path
) -> None:
    check_destination(destination)
    recipe, vocabulary, pretrained = restore_language_model(base)
    source = Source(name=file.name, origin="the user's own file", terms="not stated")
    recipe = _adapted(recipe, base, epochs, len(split.train)).model_copy(
        update={
            "name": destination.name,
            "tasks": {task: TaskRecipe(train=file.name, dev=file.name, source=source)},
        }
    )
    lexicon = Lexicon.read(base)
    labelled = encode_task(split.train, split.dev, lexicon.count)
    with tempfile.TemporaryDirectory() as scratch:
        model = fine_tune(recipe, vocabulary, pretrained, labelled, Path(scratch, f"{task}.npz"))
    kept = base.manifest.model_dump(include={"script", "architecture", "network"})
    with drafting(destination, new_manifest(recipe, jobs=[], **kept)) as draft:
        for name in (TOP_WORDS, OFFENSIVE_WORDS):
            shutil.copyfile(base.path(name), draft.folder / name)
        # A classifier needs only the counts, to read stretched words.
        counts = zip(lexicon.words, lexicon.counts.tolist(), strict=False)
        draft.write_table(LEXICON, Entry._fields, (Entry(w, n, 0, 0, "") for w, n in counts if n))
        export_classifier(model, vocabulary, draft.task_graph(task))
        draft.add_task(task, labelled.labels, {}, source)
        add_blends(draft, {task: labelled})


def confusions(folder: Path, task: str, dev: list[Labelled]) -> tuple[list[str], NDArray[np.int64]]:
    """The labels, and for each how many of its texts the written bundle gives each label."""
    model = load_model(read_bundle(folder), (), Runtime(), CnnvecCache())
    labels = model.tasks[task].labels
    counts = np.zeros((len(labels), len(labels)), np.int64)
    answers = model.classify([tokenise(text) for text, _ in dev], task)
    for (_, label), answer in zip(dev, answers, strict=True):
        counts[labels.index(label), labels.index(answer.label)] += 1
    return labels, counts


def _adapted(recipe: Recipe, base: Bundle, epochs: float | None, texts: int) -> Recipe:
    tuning = recipe.fine_tuning
    epochs = epochs or max(tuning.epochs, _LEAST_STEPS / math.ceil(texts / tuning.rows))
    return recipe.model_copy(
        update={
            "sources": base.manifest.sources,
            "licence": f"Fine-tuned from {base.manifest.name}. {base.manifest.licence}",
            "fine_tuning": tuning.model_copy(update={"epochs": epochs}),
            "training": recipe.training.model_copy(update={"bfloat16": False}),
        }
    )
