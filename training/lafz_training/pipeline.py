"""From a CoCNN's recipe and data set to a finished bundle."""

from pathlib import Path

import numpy as np

from lafz.bundles.components import (
    TOP_WORDS,
    VocabularyConfig,
)
from lafz.bundles.manifest import Manifest
from lafz_training.data.batches import EncodedCorpus
from lafz_training.dataset import Dataset
from lafz_training.export.bundling import in_float32
from lafz_training.export.draft import Draft, check_destination, drafting, new_manifest
from lafz_training.export.networks import export_language_model
from lafz_training.fitting.stages import add_parts, write_lexicon
from lafz_training.networks.language_model import LanguageModel
from lafz_training.pretraining import Weights, dev_scores, pretrain
from lafz_training.recipe import Recipe


def build_bundle(
    recipe: Recipe, dataset: Dataset, work: Path, destination: Path, start: Weights = ()
) -> Manifest:
    """Train and export a CoCNN. A run whose checkpoints are in `work` is resumed."""
    check_destination(destination)
    vocabulary = dataset.vocabulary
    pretrained = pretrain(recipe, dataset, work, start)
    manifest = new_manifest(
        recipe,
        script=vocabulary.script,
        normal_form=dataset.normal_form,
        architecture=recipe.architecture,
    )
    with drafting(destination, manifest) as draft:
        _add_vocabulary(draft, dataset)
        sizes = len(vocabulary.alphabet), len(vocabulary.top_words)
        model = in_float32(pretrained, LanguageModel(recipe, *sizes))
        draft.add_component(export_language_model(model, recipe, vocabulary, draft.folder))
        scores = dev_scores(
            model, EncodedCorpus(dataset.dev, vocabulary), recipe.training.row_length
        )
        draft.set_scores({"top_word_coverage": 100 * vocabulary.coverage, **scores})
        add_parts(draft, recipe, dataset, pretrained, vocabulary, work)
    return draft.manifest


def _add_vocabulary(draft: Draft, dataset: Dataset) -> None:
    corpus, vocabulary, alphabet = dataset.corpus, dataset.vocabulary, dataset.vocabulary.alphabet
    ids = vocabulary.word_ids(corpus.keys)[corpus.stream]
    counts = np.bincount(ids, minlength=len(vocabulary.top_words))
    draft.write_table(TOP_WORDS, ("word", "count"), zip(vocabulary.top_words, counts, strict=True))
    write_lexicon(draft, dataset)
    draft.add_component(VocabularyConfig(alphabet=alphabet.characters, word_width=alphabet.width))
