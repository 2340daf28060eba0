import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lafz.text.pieces import Pieces
from lafz_training.bert.augmentation import augment, augmented_tokenizer, old_pieces
from lafz_training.bert.source import read_source
from lafz_training.bert.weights import encoder_shape, load_weights, start_from_means
from lafz_training.networks.masked_model import MaskedModel
from tests.tiny_checkpoint import PIECES, write_checkpoint

COUNTS = {"driver": 9, "show": 9, "gaari": 30, "chala": 20, "raha": 50, "hai": 80, ".": 70}


@pytest.fixture(scope="module", params=["bert", "roberta"])
def source(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("source") / "checkpoint"
    return read_source(str(write_checkpoint(folder, request.param)))


def test_the_papers_example():
    english, roman_urdu = ["y1", "y2", "y3", "y4", "y5"], ["y1", "x2", "y3", "x4", "x5"]
    assert augment(english, roman_urdu) == ["y1", "x2", "y3", "x4", "x5"]


def test_driver_and_show_keep_their_english_places():
    english = ["driver", "table", "show", "window", "river"]
    roman_urdu = ["gaari", "show", "raha", "driver", "hai"]
    assert augment(english, roman_urdu) == ["driver", "gaari", "show", "raha", "hai"]


@given(st.permutations("abcdefgh"), st.lists(st.sampled_from("efghwxyz"), unique=True))
def test_every_new_piece_gets_one_id_and_no_old_piece_moves(old, new):
    result = augment(old, new)
    assert len(set(result)) == len(result) == len(old)
    assert set(new) <= set(result)
    assert all(piece == old[i] for i, piece in enumerate(result) if piece in old)


def test_a_learned_vocabulary_keeps_english_ids_and_has_whole_new_words(source):
    augmented = augmented_tokenizer(source.tokenizer, COUNTS)
    before, after = (Pieces(t.to_str(), source.controls) for t in (source.tokenizer, augmented))
    for shared in ("driver", "show", "."):
        assert after.split(shared) == before.split(shared)
    assert all(len(after.split(key)) == 1 for key in COUNTS)
    assert len(before.split("gaari")) > 4
    assert sorted(augmented.get_vocab().values()) == list(range(PIECES))
    for control in source.controls:
        assert augmented.id_to_token(control) == source.tokenizer.id_to_token(control)


def test_learning_gives_the_same_vocabulary_each_time(source):
    ties = {f"{a}{b}{c}": 2 for a in "klm" for b in "aeiou" for c in "nrst"}
    first, *others = (augmented_tokenizer(source.tokenizer, ties).to_str() for _ in range(4))
    assert set(others) == {first}


def test_a_new_piece_can_start_from_the_mean_of_its_english_pieces(source):
    augmented = augmented_tokenizer(source.tokenizer, COUNTS)
    before, after = (Pieces(t.to_str(), source.controls) for t in (source.tokenizer, augmented))
    model = MaskedModel(encoder_shape(source))
    load_weights(model, source)
    english = model.word_table.numpy()
    start_from_means(model, old_pieces(source.tokenizer, augmented))
    for key in COUNTS:
        (row,) = model.word_table.numpy()[after.split(key)]
        np.testing.assert_allclose(row, english[before.split(key)].mean(0), atol=1e-7)
