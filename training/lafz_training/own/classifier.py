"""Fine-tune a CoCNN on a user's texts, and write a bundle that holds that classifier alone."""

import math
import shutil
import tempfile
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from lafz.bundles.bundle import Bundle, read_bundle
from lafz.bundles.components import LEXICON, OFFENSIVE_WORDS, TOP_WORDS, VocabularyConfig
from lafz.bundles.lexicon import Entry, Lexicon
from lafz.bundles.manifest import Source
from lafz.text.rows import keys_to_read
from lafz.toolkit import Classifier, Components
from lafz_training.data.labelled import LabelledTask, encode_task
from lafz_training.export.bundling import add_classifiers
from lafz_training.export.draft import check_destination, drafting, new_manifest
from lafz_training.export.networks import export_classifier
from lafz_training.export.restoring import restore_language_model
from lafz_training.fine_tuning import fine_tune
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
    labelled = encode_task(split.train, split.dev, base.tokeniser, lexicon.count)

    def make_classifier(texts: LabelledTask, checkpoint: Path, graph: Path) -> None:
        export_classifier(
            fine_tune(recipe, vocabulary, pretrained, texts, checkpoint), vocabulary, graph
        )

    kept = base.manifest.model_dump(include={"script", "normal_form", "architecture"})
    with (
        drafting(destination, new_manifest(recipe, **kept)) as draft,
        tempfile.TemporaryDirectory() as scratch,
    ):
        draft.add_component(base.config(VocabularyConfig))
        for name in (TOP_WORDS, OFFENSIVE_WORDS):
            shutil.copyfile(base.path(name), draft.folder / name)
        # A classifier needs only the counts, to read stretched words.
        counts = zip(lexicon.words, lexicon.counts.tolist(), strict=False)
        draft.write_table(LEXICON, Entry._fields, (Entry(w, n, 0, 0, "") for w, n in counts if n))
        add_classifiers(draft, recipe, {task: labelled}, Path(scratch), make_classifier)


def confusions(folder: Path, task: str, dev: list[Labelled]) -> tuple[list[str], NDArray[np.int64]]:
    """The labels, and for each how many of its texts the written bundle gives each label."""
    components = Components(read_bundle(folder))
    classifier, labels = Classifier(components, task), components.manifest.tasks[task].labels
    counts = np.zeros((len(labels), len(labels)), np.int64)
    for text, label in dev:
        keys, _ = keys_to_read(components.tokeniser(text, components.text_encoder.count))
        best, *_ = classifier.scores(keys, classifier.network_logits([keys])[0][0])
        counts[labels.index(label), labels.index(best)] += 1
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
