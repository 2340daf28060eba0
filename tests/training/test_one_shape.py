import numpy as np
import pytest
from keras import tree

from lafz_training.data.batches import EncodedCorpus, TrainingBatches
from lafz_training.data.read_ahead import reading_ahead
from lafz_training.dataset import read_dataset
from lafz_training.networks.language_model import LanguageModel
from lafz_training.recipe_files import load_recipe


@pytest.fixture(scope="module")
def made(tiny):
    recipe = load_recipe(tiny.recipe)
    dataset = read_dataset(recipe, tiny.folder)
    vocabulary = dataset.vocabulary
    corpus = EncodedCorpus(dataset.corpus, vocabulary)
    model = LanguageModel(recipe, len(vocabulary.alphabet), len(vocabulary.top_words))
    return model, TrainingBatches(corpus, vocabulary, dataset.misspeller, recipe)


def test_padded_batches_have_one_shape_and_the_same_loss(made):
    model, batches = made
    padded = [batches.in_one_shape(step) for step in range(3)]
    assert len({str([array.shape for array in tree.flatten(batch)]) for batch in padded}) == 1
    assert "rivals" in padded[0]
    assert float(model(padded[0])) == pytest.approx(float(model(batches[0])), rel=1e-5)


def test_batches_read_ahead_are_those_made_in_turn(made):
    _, batches = made
    with reading_ahead(batches.__getitem__) as batch_at:
        for step in (7, 8):
            np.testing.assert_equal(batch_at(step), batches[step])
