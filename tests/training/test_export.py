import shutil

import numpy as np
import onnx
import pytest

from lafz.bundles.bundle import read_bundle, verify
from lafz.bundles.small_networks import EncoderWeights, StepWeights
from lafz.kernels import kernel
from lafz.runtime.sessions.graphs import Graph
from lafz.runtime.transliteration.encoder import LetterEncoder
from lafz.runtime.transliteration.step import step_struct
from lafz.text.letter_stream import LABEL_HISTORY
from lafz_training.data.batches import EncodedCorpus, TrainingBatches
from lafz_training.dataset import read_dataset
from lafz_training.export.draft import drafting
from lafz_training.export.graphs import ExportError, check_agreement
from lafz_training.export.networks import export_language_model
from lafz_training.export.small_networks import export_encoder, export_step
from lafz_training.networks.language_model import LanguageModel
from lafz_training.networks.transducer import Transducer
from lafz_training.recipe import CoordinatorRecipe, TransducerRecipe
from lafz_training.recipe_files import load_recipe
from lafz_training.toolkit import windows_of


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

    export_language_model(model, recipe, vocabulary, tmp_path)
    characters = vocabulary.alphabet.encode(vocabulary.top_words[50:57])
    (exported,) = Graph(tmp_path / "learner.onnx")(characters=characters)
    np.testing.assert_allclose(exported, model.learner(characters), atol=1e-4)


DEEP = {"branches": [[(8, 2), (8, 3)], [(8, 2)]], "merge": (8, 2), "residual_blocks": 2}
NORMED = DEEP | {"branches": [[(8, 3), (8, 1)]], "merge": (8, 1), "batch_norm": True}


@pytest.mark.parametrize("name", ["hi", "hi-paper-cocnn-plus", DEEP, NORMED])
def test_the_served_states_are_the_trained_ones(name):
    recipe = load_recipe(name if isinstance(name, str) else "hi")
    if isinstance(name, dict):
        recipe = recipe.model_copy(update={"coordinator": CoordinatorRecipe(**name)})
    model, rng = LanguageModel(recipe, 9, 9), np.random.default_rng(0)
    model.set_weights([rng.uniform(0, 0.1, w.shape) + w for w in model.get_weights()])
    ids = rng.integers(9, size=recipe.coordinator.stages.context_words + 4)
    keys, windows = windows_of([list(map(str, ids))], recipe.coordinator.stages, every=True)
    words = list(map(int, keys))
    cnnvecs = rng.normal(size=(9, model.learner.size)).astype("f")
    trained = model.states(cnnvecs[None, ids], ids[None])[0]
    served = model.served_states(cnnvecs[words], model.word_table.numpy()[words], **windows)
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
    graphs = (onnx.load(p, load_external_data=False).graph for p in tiny.bundle.glob("*.onnx"))
    (table,) = (t for g in graphs for t in g.initializer if t.name == "model/word_embedding")
    assert (table.data_type, table.raw_data) == (onnx.TensorProto.INT8, b"")
    assert np.prod(table.dims) == (tiny.bundle / "word-table.bin").stat().st_size


def test_a_graph_has_none_of_the_nodes_that_only_cost_time(tiny):
    for name in ("learner.onnx", "coordinator.onnx", "classifier-mood.onnx"):
        kinds = {node.op_type for node in onnx.load(tiny.bundle / name).graph.node}
        assert kinds.isdisjoint({"Less", "Reciprocal", "Shape"})
        assert "MatMul" in kinds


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


def test_a_transducers_exported_encoder_and_step_are_the_trained_ones(tmp_path):
    rng, labels = np.random.default_rng(0), 9
    model = Transducer(TransducerRecipe(width=8, blocks=3, step_width=16), 3, labels)
    model.set_weights([rng.normal(0, 0.2, weight.shape) for weight in model.get_weights()])
    export_step(model, np.ones((3, labels), bool), path := tmp_path / "step.npz")
    with path.open("rb") as file:
        network = step_struct(StepWeights.read(file, 3, labels, LABEL_HISTORY))
    state = rng.standard_normal(16, np.float32)
    before = rng.integers(0, labels + 1, (5, LABEL_HISTORY), np.int32)
    kernel("take_step")(network, 1, state, before, 5, served := np.empty((5, labels), "f"))
    np.testing.assert_allclose(served, model.step(state, before), atol=0.03)

    export_encoder(model, path)
    with path.open("rb") as file:
        encode = LetterEncoder(EncoderWeights.read(file, 3, 16))
    letters = np.array([1, 2, 2, 1, 0, 0, 2, 0], np.int32)
    trained = np.asarray(model.encode(letters[None]))[0]
    np.testing.assert_allclose(encode(letters)[letters > 0], trained[letters > 0], atol=0.01)
