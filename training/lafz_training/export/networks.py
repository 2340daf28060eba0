"""Export the language model and its classifiers as the graphs that the service runs."""

from pathlib import Path

from keras import ops

from lafz.bundles.manifest import COORDINATOR, LEARNER, OUTPUT
from lafz.text.rows import classifier_inputs
from lafz.text.tokens import LINE_START
from lafz_training.data.vocabulary import Vocabulary
from lafz_training.export.graphs import Inputs, export_graph
from lafz_training.networks.classifier import TextClassifier
from lafz_training.networks.convolution import Tensor
from lafz_training.networks.language_model import LanguageModel


def export_language_model(model: LanguageModel, vocabulary: Vocabulary, folder: Path) -> None:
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
    export_graph(model, model.states, runs, folder / COORDINATOR)
    states = [{"states": ops.convert_to_numpy(model.states(**run))[:, -1]} for run in runs]
    export_graph(model, model.log_probabilities, states, folder / OUTPUT)


def export_classifier(model: TextClassifier, vocabulary: Vocabulary, path: Path) -> None:
    def logits(characters: Tensor, **batch: Tensor) -> Tensor:
        return model.logits({"spellings": (characters,), **batch})

    export_graph(model, logits, _samples(vocabulary), path)


def _samples(vocabulary: Vocabulary) -> list[Inputs]:
    """The smallest input, and one with padding, rare words and a word of the full width."""
    common, last = vocabulary.top_words[:40], vocabulary.top_words[-1]
    rows = [common, [LINE_START, last, last * vocabulary.alphabet.width], common[::-3]]
    return [
        classifier_inputs(batch, vocabulary.alphabet, vocabulary.word_ids)
        for batch in ([[LINE_START]], rows)
    ]
