"""Train five architectures on the same batches, and take their perplexities."""

import random
import time
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import keras
import numpy as np
from numpy.typing import NDArray

from benchmarks.paper.rivals import Arm, ArmRecipe
from lafz.bundles.manifest import Scores
from lafz.text.scripts import is_word_in
from lafz_training.data.batches import EncodedCorpus, Ids, TrainingBatches
from lafz_training.data.corpus import Corpus, read_corpus
from lafz_training.dataset import Dataset, read_dataset
from lafz_training.loop import train
from lafz_training.pretraining import UNDER_JAX, dev_scores
from lafz_training.recipe_files import read_layers

ARMS = ("cocnn", "cocnn-plus", "character-cnn", "lstm", "transformer")
RECIPES = Path(__file__).parent / "recipes"

_SHARE_MISSPELT = 0.2


def arm_recipe(arm: str, language: str, change: str | None) -> ArmRecipe:
    layers = [f"{RECIPES / name}.toml" for name in (arm, language)]
    return ArmRecipe.model_validate(read_layers(*layers, change))


class Texts:
    """The texts that all of one language's architectures share. They are read on first use."""

    def __init__(self, recipe: ArmRecipe, data: Path, left_out: Path) -> None:
        self._recipe, self._data, self._left_out = recipe, data, left_out

    @cached_property
    def dataset(self) -> Dataset:
        return read_dataset(self._recipe, self._data)

    @cached_property
    def training(self) -> EncodedCorpus:
        return EncodedCorpus(self.dataset.corpus, self.dataset.vocabulary)

    @cached_property
    def scored(self) -> dict[str, EncodedCorpus]:
        dataset = self.dataset
        left_out = read_corpus(
            [self._left_out], dataset.tokeniser, dataset.corpus.counts.__getitem__
        )
        return {
            "Clean": EncodedCorpus(dataset.dev, dataset.vocabulary),
            "Noisy": MisreadCorpus(dataset.dev, dataset),
            "Left out": EncodedCorpus(left_out, dataset.vocabulary),
        }


class MisreadCorpus(EncodedCorpus):
    """A corpus in which some input words are misspelt. The words to predict stay right."""

    def __init__(self, corpus: Corpus, dataset: Dataset) -> None:
        rng, keys, self._read = random.Random(0), list(corpus.keys), corpus.stream.copy()
        for index, key in enumerate(corpus.stream.tolist()):
            if rng.random() < _SHARE_MISSPELT and is_word_in(keys[key], dataset.vocabulary.script):
                self._read[index] = len(keys)
                keys.append(dataset.misspeller.misspell(keys[key], rng))
        super().__init__(replace(corpus, keys=keys), dataset.vocabulary)

    def runs(self, starts: NDArray[np.int64], length: int) -> tuple[Ids, Ids]:
        return self._read[starts[:, None] + np.arange(length)], super().runs(starts, length)[1]


def score(recipe: ArmRecipe, texts: Texts, targets: int) -> Scores:
    """Train and score an architecture. With no `targets`, score plain word frequencies."""
    keras.utils.set_random_seed(recipe.seed)
    dataset, training = texts.dataset, recipe.training
    batches = TrainingBatches(texts.training, dataset.vocabulary, dataset.misspeller, recipe)
    model = Arm(recipe, len(dataset.vocabulary.alphabet), len(dataset.vocabulary.top_words))
    model.word_bias.assign(batches.log_frequencies)
    scores: Scores = {}
    if targets:
        scores["Parameters, M"] = sum(int(np.prod(w.shape)) for w in model.trainable_weights) / 1e6
        scores["Targets a second"] = _train(model, batches, recipe, targets)
    else:
        model.word_table.assign(np.zeros(model.word_table.shape))
    for name, text in texts.scored.items():
        scores[name] = dev_scores(model, text, training.row_length)["dev_perplexity"]
    return scores


def _train(model: Arm, batches: TrainingBatches, recipe: ArmRecipe, targets: int) -> float:
    """Returns the targets a second of the median step, which leaves out the time to trace it."""
    a_step, starts = recipe.training.rows * recipe.training.row_length, []
    steps = max(2, targets // a_step)

    def batch_at(step: int) -> object:
        starts.append(time.perf_counter())
        return batches.in_one_shape(step) if UNDER_JAX else batches[step]

    train(
        model,
        batch_at,
        dict,
        title=recipe.name,
        steps=steps,
        optimiser=recipe.training.optimiser,
        checkpoint=None,
        checkpoint_every=steps,
        compiled=UNDER_JAX,
    )
    return a_step / float(np.median(np.diff(starts)))
