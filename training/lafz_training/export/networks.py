"""Export the language model and its classifiers as the graphs that the service runs."""

from collections.abc import Sequence
from itertools import chain
from pathlib import Path

import keras
import numpy as np
from keras import ops

from lafz.bundles.components import COORDINATOR, LEARNER, OUTPUT, WORD_WEIGHTS, LanguageModelConfig
from lafz.bundles.word_vectors import WordVectors
from lafz.text.tokens import LINE_START, Keys
from lafz_training.data.vocabulary import Vocabulary
from lafz_training.export.draft import head_beside, learner_beside
from lafz_training.export.graphs import Inputs, export_graph
from lafz_training.export.weights import quantise
from lafz_training.networks.classifier import TextClassifier
from lafz_training.networks.language_model import LanguageModel
from lafz_training.recipe import Recipe
from lafz_training.toolkit import windows_of

Texts = Sequence[Keys]


def export_language_model(
    model: LanguageModel, recipe: Recipe, vocabulary: Vocabulary, folder: Path
) -> LanguageModelConfig:
    _write_word_vectors(model, folder)
    _export_learner(model, model, vocabulary, folder / LEARNER)
    runs = [_in_windows(model, vocabulary, rows, every=False) for rows in _samples(vocabulary)]
    export_graph(model, model.served_states, runs, folder / COORDINATOR)
    states = [{"states": ops.convert_to_numpy(model.served_states(**run))} for run in runs]
    export_graph(model, model.log_probabilities, states, folder / OUTPUT)
    is_self_normalised = recipe.training.self_normalising > 0
    return LanguageModelConfig(stages=recipe.coordinator.stages, self_normalised=is_self_normalised)


def export_classifier(model: TextClassifier, vocabulary: Vocabulary, path: Path) -> None:
    """Export a classifier.

    Its word encoder is a separate graph, so the service can cache CNNvecs. Its head is a file of
    weights, so the service can pool any runs of the states.
    """
    if not path.with_name(WORD_WEIGHTS).exists():  # the table is frozen, so a bundle has one
        _write_word_vectors(model.body, path.parent)
    _export_learner(model, model.body, vocabulary, learner_beside(path))
    runs = [
        _in_windows(model.body, vocabulary, texts, every=True) for texts in _samples(vocabulary)
    ]
    export_graph(model, model.body.served_states, runs, path)
    np.savez(head_beside(path), weights=model.head.kernel.numpy(), biases=model.head.bias.numpy())


def _write_word_vectors(model: LanguageModel, folder: Path) -> None:
    steps, scales = quantise(model.word_table)
    WordVectors(steps, scales[:, 0], model.word_bias.numpy()).write(folder)


def _export_learner(
    model: keras.Model, body: LanguageModel, vocabulary: Vocabulary, path: Path
) -> None:
    words = (list(chain(*texts)) for texts in _samples(vocabulary))
    samples = [{"characters": vocabulary.alphabet.encode(word, is_trimmed=True)} for word in words]
    export_graph(model, lambda characters: body.learner(characters), samples, path)


def _in_windows(model: LanguageModel, vocabulary: Vocabulary, texts: Texts, every: bool) -> Inputs:
    words, windows = windows_of(texts, model.coordinator.stages, every)
    cnnvecs = ops.convert_to_numpy(model.learner(vocabulary.alphabet.encode(words)))
    return {
        "cnnvecs": cnnvecs,
        "word_vectors": model.word_table.numpy()[vocabulary.word_ids(words)],
        **windows,
    }


def _samples(vocabulary: Vocabulary) -> list[Texts]:
    """The smallest input, and one with short rows, rare words and a word of the full width."""
    common, last = vocabulary.top_words[:40], vocabulary.top_words[-1]
    return [
        [[LINE_START]],
        [common, [LINE_START, last, last * vocabulary.alphabet.width], common[::-3]],
    ]
