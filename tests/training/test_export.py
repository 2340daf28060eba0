import shutil

import numpy as np
import onnx
import pytest

from lafz.bundles.bundle import read_bundle, verify
from lafz.runtime.graphs import Graph
from lafz_training.data.batches import EncodedCorpus, TrainingBatches
from lafz_training.dataset import read_dataset
from lafz_training.export.draft import drafting
from lafz_training.export.graphs import ExportError, check_agreement
from lafz_training.export.networks import export_language_model
from lafz_training.networks.language_model import LanguageModel
from lafz_training.recipe import CoordinatorRecipe, load_recipe


@pytest.mark.parametrize("name", ["hi-paper-cocnn", "hi-paper-cocnn-plus"])
def test_the_papers_networks_train_and_export(tiny, tmp_path, name):
    recipe, dataset = load_recipe(name), read_dataset(load_recipe(tiny.recipe), tiny.folder)
    vocabulary = dataset.vocabulary
    corpus = EncodedCorpus(dataset.corpus, vocabulary)
    batch = TrainingBatches(corpus, vocabulary, dataset.misspeller, recipe)[0]
    model = LanguageModel(recipe, len(vocabulary.alphabet), len(vocabulary.top_words))
    model.compile(optimizer="adam", jit_compile=False)
    losses = [model.train_on_batch(batch) for _ in range(10)]
    assert losses[-1] < losses[0]

    export_language_model(model, recipe, vocabulary, dataset.dev, tmp_path)
    characters = vocabulary.alphabet.encode(vocabulary.top_words[50:57])
    (exported,) = Graph(tmp_path / "learner.onnx")(characters=characters)
    np.testing.assert_allclose(exported, model.learner(characters), atol=1e-4)


DEEP = {"branches": [[(8, 2), (8, 3)], [(8, 2)]], "merge": (8, 2), "residual_blocks": 2}


@pytest.mark.parametrize("name", ["hi", "hi-paper-cocnn-plus", "deep"])
def test_the_served_states_are_the_trained_ones_whatever_the_padding(name):
    recipe = load_recipe("hi" if name == "deep" else name)
    if name == "deep":
        recipe = recipe.model_copy(update={"coordinator": CoordinatorRecipe(**DEEP)})
    model, rng = LanguageModel(recipe, 9, 9), np.random.default_rng(0)
    model.set_weights([rng.uniform(0, 0.1, w.shape) + w for w in model.get_weights()])
    padding = recipe.coordinator.context_words - 1
    cnnvecs = rng.normal(size=(1, padding + 5, model.learner.size)).astype("f")
    ids, present = rng.integers(9, size=(1, padding + 5)), np.arange(padding + 5)[None] >= padding
    trained = model.states(cnnvecs[:, padding:], ids[:, padding:])
    served = model.last_states(cnnvecs, ids, present.astype("f"))
    np.testing.assert_allclose(served, trained, rtol=1e-3, atol=1e-4)


@pytest.mark.parametrize("error", [0.01, np.nan])
def test_a_graph_that_disagrees_fails_the_export(tiny, error):
    path = tiny.bundle / "output.onnx"
    graph = Graph(path)
    with pytest.raises(ExportError, match=r"output\.onnx differs from Keras"):
        check_agreement(
            lambda states: graph(states=states)[0] + error,
            [{"states": np.ones((2, 64), "f")}],
            path,
        )


def test_the_word_table_is_stored_once_as_int8(tiny):
    for name in ("coordinator.onnx", "output.onnx", "classifier-mood.onnx"):
        graph = onnx.load(tiny.bundle / name, load_external_data=False).graph
        (table,) = (t for t in graph.initializer if t.name == "model/word_embedding")
        assert (table.data_type, table.raw_data) == (onnx.TensorProto.INT8, b"")
        assert np.prod(table.dims) == (tiny.bundle / "word-table.bin").stat().st_size


def test_a_failed_export_leaves_the_old_bundle(tiny, tmp_path):
    old = read_bundle(shutil.copytree(tiny.bundle, tmp_path / "tiny"))
    with pytest.raises(ExportError), drafting(old.folder, old.manifest):
        raise ExportError
    verify(old)
    assert list(tmp_path.iterdir()) == [old.folder]


def test_an_export_replaces_a_bundle_but_no_other_file(tiny, tmp_path):
    old = read_bundle(shutil.copytree(tiny.bundle, tmp_path / "tiny"))
    (old.folder / "notes.txt").write_text("mine")
    with pytest.raises(ExportError, match=r"notes\.txt"), drafting(old.folder, old.manifest):
        pass
    (old.folder / "notes.txt").unlink()
    with drafting(old.folder, old.manifest) as draft:
        draft.update(licence="new")
    assert read_bundle(old.folder).manifest.licence == "new"
