import math

import numpy as np
import pytest

from lafz.text.pieces import Pieces
from lafz_training.bert.augmentation import augmented_tokenizer
from lafz_training.bert.scores import word_scores
from lafz_training.bert.source import read_source
from lafz_training.bert.weights import encoder_shape
from lafz_training.data.corpus import build_corpus
from lafz_training.networks.masked_model import MaskedModel
from tests.samples import tokenise
from tests.tiny_checkpoint import PIECES, write_checkpoint

DEV = build_corpus(["baa baa baa baa baa baa baa baa"] * 7, tokenise)


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    return read_source(str(write_checkpoint(tmp_path_factory.mktemp("source") / "bert", "bert")))


def scores_of_a_model_that_favours(piece, source, tokenizer):
    """It gives `piece` a probability of a half everywhere, and shares the rest evenly."""
    model = MaskedModel(encoder_shape(source))
    model.word_table.assign(np.zeros(model.word_table.shape))
    model.word_bias.assign(
        math.log(PIECES - 1) * (np.arange(PIECES) == tokenizer.token_to_id(piece))
    )
    return word_scores(model, DEV, Pieces(tokenizer.to_str(), source.controls), "Latin")


def test_a_word_costs_all_its_pieces_and_is_right_only_if_all_are(source):
    assert scores_of_a_model_that_favours("##a", source, source.tokenizer) == {
        "dev_word_accuracy": 0,
        "dev_bits_per_character": pytest.approx((math.log2(2 * (PIECES - 1)) + 2) / 3, abs=1e-4),
        "dev_pieces_per_word": 3,
    }


def test_a_word_of_one_piece_is_counted_by_the_same_letters(source):
    tokenizer = augmented_tokenizer(source.tokenizer, DEV.counts)
    assert scores_of_a_model_that_favours("baa", source, tokenizer) == {
        "dev_word_accuracy": 100,
        "dev_bits_per_character": pytest.approx(1 / 3, abs=1e-4),
        "dev_pieces_per_word": 1,
    }
