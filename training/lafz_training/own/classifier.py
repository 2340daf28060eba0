"""Fine-tune a CoCNN on a user's texts, and write a bundle that holds that classifier alone."""

import math
import shutil
import tempfile
from pathlib import Path

from scipy import special

from lafz.bundles.bundle import Bundle, read_bundle
from lafz.bundles.components import LEXICON, OFFENSIVE_WORDS, TOP_WORDS, VocabularyConfig
from lafz.bundles.lexicon import Entry, Lexicon
from lafz.bundles.manifest import Source
from lafz.common.slices import finish
from lafz.text.rows import keys_to_read
from lafz_training.data.labelled import LabelledTask, encode_task
from lafz_training.export.bundling import add_classifiers
from lafz_training.export.draft import check_destination, drafting, new_manifest
from lafz_training.export.networks import export_classifier
from lafz_training.export.restoring import restore_language_model
from lafz_training.fine_tuning import fine_tune
from lafz_training.own.labelled import Labelled, Split
from lafz_training.recipe import Recipe
from lafz_training.sections import TaskRecipe
from lafz_training.toolkit import Classifier, Components, Evaluation

_MIN_STEPS = 80  # a small file is read more often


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


def evaluate(folder: Path, task: str, dev: list[Labelled]) -> Evaluation:
    """Evaluate the exported bundle, as the service would run it."""
    components = Components(read_bundle(folder))
    labels, count = components.manifest.tasks[task].labels, components.text_encoder.count
    rows = [keys_to_read(components.tokeniser(text, count))[0] for text, _ in dev]
    logits, _ = finish(Classifier(components, task).logits(rows))
    return Evaluation.of(
        labels, [labels.index(label) for _, label in dev], special.softmax(logits, 1)
    )


def _adapted(recipe: Recipe, base: Bundle, epochs: float | None, texts: int) -> Recipe:
    tuning = recipe.fine_tuning
    epochs = epochs or max(tuning.epochs, _MIN_STEPS / math.ceil(texts / tuning.rows))
    return recipe.model_copy(
        update={
            "transliteration": None,
            "grammar": None,
            "sources": base.manifest.sources,
            "licence": f"Fine-tuned from {base.manifest.name}. {base.manifest.licence}",
            "fine_tuning": tuning.model_copy(update={"epochs": epochs}),
        }
    )
