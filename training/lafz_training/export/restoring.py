"""Read a CoCNN's Keras weights back from its bundle, which so needs no second copy of them."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import numpy_helper

from lafz.bundles.bundle import Bundle
from lafz.bundles.components import COORDINATOR, LEARNER, OUTPUT, WORD_TABLE, VocabularyConfig
from lafz.bundles.lexicon import read_top_words
from lafz.text.alphabet import Alphabet
from lafz_training.data.vocabulary import Vocabulary
from lafz_training.networks.language_model import LanguageModel
from lafz_training.recipe import Recipe
from lafz_training.recipe_migrations import migrated


def restore_language_model(bundle: Bundle) -> tuple[Recipe, Vocabulary, LanguageModel]:
    manifest, config = bundle.manifest, bundle.config(VocabularyConfig)
    recipe = Recipe.model_validate(migrated(manifest.recipe))
    vocabulary = Vocabulary(
        manifest.script,
        Alphabet(config.alphabet, config.word_width),
        read_top_words(bundle)[0],
        manifest.scores["top_word_coverage"] / 100,
    )
    stored = stored_weights(bundle, (LEARNER, COORDINATOR, OUTPUT))
    model = LanguageModel(recipe, len(vocabulary.alphabet), len(vocabulary.top_words))
    for weight in model.weights:
        weight.assign(stored[weight.path])
    return recipe, vocabulary, model


def stored_weights(bundle: Bundle, graphs: Iterable[str]) -> dict[str, NDArray[Any]]:
    """Return the weights of these graphs, by their Keras paths."""
    stored = {
        tensor.name: _values(tensor, bundle)
        for name in graphs
        for tensor in onnx.load(bundle.path(name), load_external_data=False).graph.initializer
    }
    return {name: values * stored.get(f"{name}/scales", 1) for name, values in stored.items()}


def _values(tensor: onnx.TensorProto, bundle: Bundle) -> NDArray[Any]:
    """onnx refuses external data that is a hard link, as uv installs it."""
    if tensor.data_location == onnx.TensorProto.EXTERNAL:
        return np.fromfile(bundle.path(WORD_TABLE), np.int8).reshape(tuple(tensor.dims))
    return numpy_helper.to_array(tensor)
