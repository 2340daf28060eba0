import json

import numpy as np
import pytest
from safetensors.numpy import load_file, save_file

from lafz.text.pieces import encoder_inputs
from lafz_training.bert.source import SourceError, read_source
from lafz_training.bert.weights import encoder_shape, load_weights
from lafz_training.networks.masked_model import MaskedModel
from tests.tiny_checkpoint import write_checkpoint
from tests.training.bert import reference


def load(checkpoint, layers=None):
    source = read_source(str(checkpoint))
    model = MaskedModel(encoder_shape(source, layers))
    load_weights(model, source)
    return model


def assert_agreement(model, architecture, expected, tolerance=1e-4):
    batch = encoder_inputs(reference.ROWS) | {"segments": reference.segments(architecture)}
    states = model.states(batch)
    pieces = model.piece_logits(states, np.flatnonzero(reference.PRESENT))
    np.testing.assert_allclose(pieces, expected[f"{architecture}_pieces"], atol=tolerance)
    if architecture == "bert":
        pairs = model.pair_logits(states, np.array([0, len(reference.ROWS[0])]))
        np.testing.assert_allclose(pairs, expected["bert_pairs"], atol=tolerance)


def change_tensors(folder, change):
    save_file(change(load_file(folder / "model.safetensors")), folder / "model.safetensors")


@pytest.fixture
def bert(tmp_path):
    return write_checkpoint(tmp_path / "bert", "bert", reference.SPREAD)


@pytest.mark.parametrize("architecture", ["bert", "roberta"])
def test_outputs_agree_with_those_recorded_from_pytorch(tmp_path, architecture):
    model = load(write_checkpoint(tmp_path / "tiny", architecture, reference.SPREAD))
    assert_agreement(model, architecture, np.load(reference.RECORDED))


@pytest.mark.reference
@pytest.mark.parametrize(
    ("name", "architecture"),
    [
        ("google/bert_uncased_L-2_H-128_A-2", "bert"),
        ("google-bert/bert-base-uncased", "bert"),
        ("google-bert/bert-base-multilingual-cased", "bert"),
        ("FacebookAI/roberta-base", "roberta"),
    ],
)
def test_published_checkpoints_agree_with_pytorch(name, architecture):
    assert_agreement(load(name), architecture, reference.answers(name, architecture), 1e-3)


def test_older_tensor_names_load(bert):
    def older(name):
        return name.replace("Norm.weight", "Norm.gamma").replace("Norm.bias", "Norm.beta")

    change_tensors(bert, lambda tensors: {older(name): t for name, t in tensors.items()})
    assert_agreement(load(bert), "bert", np.load(reference.RECORDED))


def test_a_bare_encoder_loads_and_may_be_deepened(bert):
    stored = load_file(bert / "model.safetensors")
    change_tensors(bert, lambda ts: {n[5:]: t for n, t in ts.items() if n.startswith("bert.")})
    third = load(bert, layers=3).encoder.blocks[2]
    expected = stored["bert.encoder.layer.0.intermediate.dense.weight"].T
    np.testing.assert_array_equal(third.widen.kernel, expected)


def test_texts_packed_into_a_row_do_not_see_each_other(bert):
    model, alone = load(bert), [encoder_inputs([row]) for row in reference.ROWS]
    alone[1]["texts"] += 1
    packed = {name: np.hstack([batch[name] for batch in alone]) for name in alone[0]}
    expected = np.vstack([model.states(batch) for batch in alone])
    np.testing.assert_allclose(model.states(packed), expected, atol=1e-5)


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ({"model_type": "gpt2"}, "is a gpt2 model"),
        ({"hidden_act": "relu"}, "hidden_act relu"),
        ({"num_hidden_layers": 3}, "has no tensor encoder.layer.2"),
        ({"intermediate_size": 48}, "cannot be used"),
        ({"vocab_size": 100}, "no tokenizer that fits"),
    ],
)
def test_a_checkpoint_of_another_kind_is_refused(bert, setting, cause):
    config = bert / "config.json"
    config.write_text(json.dumps(json.loads(config.read_text()) | setting))
    with pytest.raises(SourceError, match=cause):
        load(bert)


@pytest.mark.parametrize("name", ["config.json", "vocab.txt", "model.safetensors"])
def test_a_checkpoint_that_lacks_a_file_is_refused(bert, name):
    (bert / name).unlink()
    with pytest.raises(SourceError, match=str(bert)):
        load(bert)
