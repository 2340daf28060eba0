import shutil

import numpy as np
import onnx
import pytest

from lafz.bundles.bundle import read_bundle, verify
from lafz.runtime.graphs import Graph, Runtime
from lafz_training.data.batches import EncodedCorpus, TrainingBatches
from lafz_training.export.draft import drafting
from lafz_training.export.graphs import ExportError, check_agreement
from lafz_training.export.networks import export_language_model
from lafz_training.materials import read_materials
from lafz_training.networks.language_model import LanguageModel
from lafz_training.recipe import load_recipe


@pytest.mark.parametrize("name", ["hi-paper-cocnn", "hi-paper-cocnn-plus"])
def test_the_papers_networks_train_and_export(tiny, tmp_path, name):
    recipe, materials = load_recipe(name), read_materials(load_recipe(tiny.recipe), tiny.folder)
    vocabulary = materials.vocabulary
    corpus = EncodedCorpus(materials.corpus, vocabulary)
    batch = TrainingBatches(corpus, vocabulary, materials.misspeller, recipe)[0]
    model = LanguageModel(recipe, len(vocabulary.alphabet), len(vocabulary.top_words))
    model.compile(optimizer="adam", jit_compile=False)
    losses = [model.train_on_batch(batch) for _ in range(10)]
    assert losses[-1] < losses[0]

    export_language_model(model, recipe, vocabulary, materials.dev, tmp_path)
    characters = vocabulary.alphabet.encode(vocabulary.top_words[50:57])
    exported = Graph(tmp_path / "learner.onnx", Runtime())(characters=characters)
    np.testing.assert_allclose(exported, model.learner(characters), atol=1e-4)


@pytest.mark.parametrize("error", [0.01, np.nan])
def test_a_graph_that_disagrees_fails_the_export(tiny, error):
    path = tiny.bundle / "output.onnx"
    graph = Graph(path, Runtime())
    with pytest.raises(ExportError, match=r"output\.onnx differs from Keras"):
        check_agreement(
            lambda states: graph(states=states) + error, [{"states": np.ones((2, 64), "f")}], path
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
