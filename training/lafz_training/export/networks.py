"""Export the language model and its classifiers as the graphs that the service runs."""

from pathlib import Path

import numpy as np
from keras import ops

from lafz.bundles.manifest import COORDINATOR, LEARNER, OUTPUT
from lafz.runtime.graphs import Floats
from lafz.text.rows import classifier_inputs
from lafz.text.tokens import LINE_START
from lafz_training.data.batches import EncodedCorpus
from lafz_training.data.corpus import Corpus
from lafz_training.data.vocabulary import Vocabulary
from lafz_training.export.graphs import Inputs, export_graph
from lafz_training.export.readouts import export_nearest, export_readouts
from lafz_training.networks.classifier import TextClassifier
from lafz_training.networks.convolution import Tensor
from lafz_training.networks.language_model import LanguageModel
from lafz_training.recipe import Recipe

_DEV_ROWS, _DEV_ROW_LENGTH = 64, 32


def export_language_model(
    model: LanguageModel, recipe: Recipe, vocabulary: Vocabulary, dev: Corpus, folder: Path
) -> None:
    texts = _samples(vocabulary)
    spellings = [{"characters": text["characters"]} for text in texts]
    export_graph(model, lambda characters: model.learner(characters), spellings, folder / LEARNER)
    runs = [
        {
            "cnnvecs": ops.convert_to_numpy(model.learner(text["characters"]))[text["words"]],
            "word_ids": text["word_ids"],
        }
        for text in texts
    ]
    if recipe.coordinator.is_shallow:
        lasts = [
            {**run, "present": text["present"][:, ::-1], "count": np.array(count, np.int32)}
            for run, text, count in zip(runs, texts, (2, 1), strict=True)
        ]
        export_graph(model, model.last_states, lasts, folder / COORDINATOR)
    else:
        export_graph(model, model.states, runs, folder / COORDINATOR)
    states = [{"states": ops.convert_to_numpy(model.states(**run))[:, -1]} for run in runs]
    export_graph(model, model.log_probabilities, states, folder / OUTPUT)
    export_readouts(model, _dev_states(model, EncodedCorpus(dev, vocabulary)), folder)
    export_nearest(folder)


def export_classifier(model: TextClassifier, vocabulary: Vocabulary, path: Path) -> None:
    def logits(characters: Tensor, **batch: Tensor) -> Tensor:
        return model.logits({"spellings": (characters,), **batch})

    export_graph(model, logits, _samples(vocabulary), path)


def _dev_states(model: LanguageModel, dev: EncodedCorpus) -> Floats:
    length = min(_DEV_ROW_LENGTH, len(dev.stream) - 1)
    starts = np.linspace(0, len(dev.stream) - 1 - length, _DEV_ROWS).astype(np.int64)
    states = model.read(dev.clean_batch(*dev.runs(starts, length)))[1]
    return np.concatenate(ops.convert_to_numpy(states))


def _samples(vocabulary: Vocabulary) -> list[Inputs]:
    """The smallest input, and one with padding, rare words and a word of the full width."""
    common, last = vocabulary.top_words[:40], vocabulary.top_words[-1]
    rows = [common, [LINE_START, last, last * vocabulary.alphabet.width], common[::-3]]
    return [
        classifier_inputs(batch, vocabulary.alphabet, vocabulary.word_ids)
        for batch in ([[LINE_START]], rows)
    ]
