"""From a CoCNN's recipe and materials to a finished bundle."""

from pathlib import Path

import numpy as np

from lafz.bundles.lexicon import Entry
from lafz.bundles.manifest import (
    LEXICON,
    OFFENSIVE_WORDS,
    TOP_WORDS,
    Manifest,
    Network,
)
from lafz_training.data.batches import EncodedCorpus
from lafz_training.data.vocabulary import Vocabulary
from lafz_training.export.draft import Draft, check_destination, drafting, new_manifest
from lafz_training.export.networks import export_classifier, export_language_model
from lafz_training.fine_tuning import fine_tune, new_classifier
from lafz_training.fitting.stages import add_blends, add_word_jobs
from lafz_training.materials import Materials
from lafz_training.networks.language_model import LanguageModel
from lafz_training.pretraining import Weights, dev_scores, pretrain
from lafz_training.recipe import Recipe


def build_bundle(
    recipe: Recipe, materials: Materials, work: Path, destination: Path, start: Weights = ()
) -> Manifest:
    """Whatever `work` holds of an earlier run is resumed."""
    check_destination(destination)
    vocabulary = materials.vocabulary
    pretrained = pretrain(recipe, materials, work, start)
    classifiers = {
        name: fine_tune(recipe, vocabulary, pretrained, task, work / f"classifier-{name}.npz")
        for name, task in materials.tasks.items()
    }
    with drafting(destination, _bare_manifest(recipe, vocabulary)) as draft:
        _write_words(draft, materials)
        # Export works on float32 copies, whatever the precision of training.
        model = LanguageModel(recipe, len(vocabulary.alphabet), len(vocabulary.top_words))
        model.set_weights(pretrained.get_weights())
        export_language_model(model, recipe, vocabulary, materials.dev, draft.folder)
        scores = {
            "top_word_coverage": 100 * vocabulary.coverage,
            **dev_scores(
                model, EncodedCorpus(materials.dev, vocabulary), recipe.training.row_length
            ),
        }
        draft.set_scores(scores)
        for name, task in materials.tasks.items():
            classifier = new_classifier(recipe, vocabulary, len(task.labels))
            classifier.set_weights(classifiers[name].get_weights())
            export_classifier(classifier, vocabulary, draft.task_graph(name))
            draft.add_task(name, task.labels, {}, recipe.tasks[name].source)
        add_blends(draft, materials.tasks)
        add_word_jobs(draft, recipe, materials)
    return draft.manifest


def _bare_manifest(recipe: Recipe, vocabulary: Vocabulary) -> Manifest:
    return new_manifest(
        recipe,
        script=vocabulary.script,
        architecture=recipe.architecture,
        jobs=["predict-next"],
        network=Network(
            alphabet=vocabulary.alphabet.characters,
            word_width=vocabulary.alphabet.width,
            context_words=recipe.coordinator.context_words,
        ),
    )


def _write_words(draft: Draft, materials: Materials) -> None:
    corpus, vocabulary = materials.corpus, materials.vocabulary
    ids = vocabulary.word_ids(corpus.keys)[corpus.stream]
    counts = np.bincount(ids, minlength=len(vocabulary.top_words))
    draft.write_table(TOP_WORDS, ("word", "count"), zip(vocabulary.top_words, counts, strict=True))
    draft.write_table(LEXICON, Entry._fields, materials.lexicon)
    draft.write_text(OFFENSIVE_WORDS, "\n".join(materials.offensive))
