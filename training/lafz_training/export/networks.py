"""Export the language model and its classifiers as the graphs that the service runs."""

from pathlib import Path

import numpy as np
from keras import ops

from lafz.arrays import Floats
from lafz.bundles.components import COORDINATOR, LEARNER, OUTPUT, LanguageModelConfig
from lafz.text.rows import classifier_inputs
from lafz.text.tokens import LINE_START
from lafz_training.data.batches import EncodedCorpus
from lafz_training.data.corpus import Corpus
from lafz_training.data.vocabulary import Vocabulary
from lafz_training.export.draft import learner_beside
from lafz_training.export.graphs import Inputs, export_graph
from lafz_training.export.readouts import export_nearest, export_readouts, export_word_scores
from lafz_training.networks.classifier import TextClassifier, pooled
from lafz_training.networks.convolution import Tensor
from lafz_training.networks.language_model import LanguageModel
from lafz_training.networks.softmax import rows
from lafz_training.recipe import Recipe

_DEV_ROWS, _DEV_ROW_LENGTH = 64, 32


def export_language_model(
    model: LanguageModel, recipe: Recipe, vocabulary: Vocabulary, dev: Corpus, folder: Path
) -> LanguageModelConfig:
    texts = _samples(vocabulary)
    spellings = [{"characters": text["characters"]} for text in texts]
    export_graph(model, lambda characters: model.learner(characters), spellings, folder / LEARNER)
    context = recipe.coordinator.context_words
    runs = [_contexts(model, text, context - 1) for text in texts]
    export_graph(model, model.last_states, runs, folder / COORDINATOR)
    states = [{"states": ops.convert_to_numpy(model.last_states(**run))[:, -1]} for run in runs]
    export_graph(model, model.log_probabilities, states, folder / OUTPUT)
    export_readouts(model, _dev_states(model, EncodedCorpus(dev, vocabulary)), folder)
    export_nearest(folder)
    is_self_normalised = recipe.training.self_normalising > 0
    if is_self_normalised:
        export_word_scores(model, folder)
    return LanguageModelConfig(context_words=context, self_normalised=is_self_normalised)


def export_classifier(model: TextClassifier, vocabulary: Vocabulary, path: Path) -> None:
    """Its Vocabulary Learner is a graph apart, so that the service can remember CNNvecs."""

    def logits(cnnvecs: Tensor, words: Tensor, word_ids: Tensor, present: Tensor) -> Tensor:
        states = model.body.states(rows(cnnvecs, words), word_ids)
        return model.head(ops.concatenate(pooled(states, present), -1))

    texts, learner = _samples(vocabulary), model.body.learner
    spellings = [{"characters": text["characters"]} for text in texts]
    export_graph(model, lambda characters: learner(characters), spellings, learner_beside(path))
    samples = [
        {name: text[name] for name in ("words", "word_ids", "present")}
        | {"cnnvecs": ops.convert_to_numpy(learner(text["characters"]))}
        for text in texts
    ]
    export_graph(model, logits, samples, path)


def _contexts(model: LanguageModel, text: Inputs, padding: int) -> Inputs:
    """The coordinator's inputs, with `padding` more absent words on the left."""
    words, word_ids, present = (
        np.pad(text[name][:, ::-1], [(0, 0), (padding, 0)])
        for name in ("words", "word_ids", "present")
    )
    cnnvecs = ops.convert_to_numpy(model.learner(text["characters"]))[words]
    return {"cnnvecs": cnnvecs, "word_ids": word_ids, "present": present}


def _dev_states(model: LanguageModel, dev: EncodedCorpus) -> Floats:
    length = min(_DEV_ROW_LENGTH, len(dev.stream) - 1)
    starts = np.linspace(0, len(dev.stream) - 1 - length, _DEV_ROWS).astype(np.int64)
    states = model.read(dev.clean_batch(*dev.runs(starts, length)))[1]
    return np.concatenate(ops.convert_to_numpy(states))


def _samples(vocabulary: Vocabulary) -> list[Inputs]:
    """The smallest input, and one with padding, rare words and a word of the full width."""
    common, last = vocabulary.top_words[:40], vocabulary.top_words[-1]
    texts = [common, [LINE_START, last, last * vocabulary.alphabet.width], common[::-3]]
    return [
        classifier_inputs(batch, vocabulary.alphabet, vocabulary.word_ids)
        for batch in ([[LINE_START]], texts)
    ]
