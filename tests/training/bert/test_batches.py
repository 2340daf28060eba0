import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lafz.text.pieces import Pieces
from lafz_training.bert.batches import MaskedBatches, pack
from lafz_training.bert.passages import Example, Passages
from lafz_training.bert.recipe import MaskedTrainingRecipe
from lafz_training.bert.source import read_source
from lafz_training.data.corpus import build_corpus, read_corpus
from tests.samples import tokenise
from tests.tiny_checkpoint import write_checkpoint

# The tiny vocabulary has a piece for each letter.
FIRST, SECOND, THIRD = "ab cd ef gh .", "ij kl mn op !", "qr st uv wx"


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    return read_source(str(write_checkpoint(tmp_path_factory.mktemp("source") / "bert", "bert")))


@pytest.fixture(scope="module")
def pieces(source):
    return Pieces(source.tokenizer.to_str(), source.controls)


def batches(pieces, lines, **settings):
    optimiser = {"name": "sgd", "learning_rate": 1}
    recipe = MaskedTrainingRecipe(steps=1, rows=32, row_length=40, optimiser=optimiser, **settings)
    return MaskedBatches(
        Passages(build_corpus(lines, tokenise), pieces, 40), pieces, recipe, seed=0
    )


def unmasked(batch):
    ids, count = batch["ids"].flatten(), np.count_nonzero(batch["masked_weights"])
    ids[batch["masked"][:count]] = batch["targets"][:count]
    return ids


@pytest.mark.parametrize(
    ("lines", "has_pairs"),
    [
        ([FIRST, THIRD, ""], True),
        ([f"{FIRST} {THIRD}", ""], True),
        ([FIRST, "", THIRD, ""], False),
        ([f"dr. {THIRD}", ""], False),
    ],
)
def test_only_consecutive_sentences_are_paired(pieces, lines, has_pairs):
    assert batches(pieces, lines * 20)[0]["pair_weights"].any() == has_pairs


def test_a_document_ends_with_its_file(tmp_path):
    (tmp_path / "a.txt").write_text("one\ntwo\n \nthree")
    (tmp_path / "b.txt").write_text("four")
    assert read_corpus([tmp_path], tokenise).continues == [False, True, False, False]


def test_a_pairs_label_says_whether_its_second_part_follows(pieces, source):
    names = [a + b for a in "abcdefghij" for b in "klmnopqrst"]
    lines = [line for name in names for line in (f"{name} {FIRST}", f"{name} {SECOND}", "")]
    batch = batches(pieces, lines)[0]
    ids, segments = unmasked(batch), batch["segments"].ravel()
    swapped = batch["swapped"][batch["pair_weights"] > 0]
    assert 0.3 < swapped.mean() < 0.7
    for start, label in zip(batch["pairs"], swapped, strict=False):
        text = source.tokenizer.decode(ids[start : start + 25].tolist(), skip_special_tokens=False)
        first, second = text.split()[1], text.split("[SEP]")[1].split()[0]
        assert (first != second) == label
        assert segments[start : start + 25].tolist() == [0] * 13 + [1] * 12


def test_a_pass_holds_each_piece_once(pieces):
    passages = Passages(build_corpus([FIRST, SECOND, THIRD * 9, ""] * 5, tokenise), pieces, 40)
    examples = passages.examples(0.0, np.random.default_rng(0))
    assert max(example.length for example in examples) <= 40
    assert [i for e in examples for i in range(*e.first)] == list(range(len(passages.ids)))


@pytest.mark.parametrize("whole_words", [False, True])
def test_masks_fall_on_text_at_the_stated_rate(pieces, whole_words):
    batch = batches(pieces, [THIRD, ""] * 200, whole_words=whole_words)[0]
    masked = batch["masked"][batch["masked_weights"] > 0]
    ids, positions = unmasked(batch), batch["positions"].ravel()
    assert len(masked) == pytest.approx(0.15 * 32 * 4 * 8, abs=2)
    assert not np.isin(ids[masked], [0, *pieces.controls]).any()
    assert np.mean(batch["ids"].take(masked) == pieces.controls.mask) == pytest.approx(0.8, abs=0.1)
    other_halves = masked + np.where(positions[masked] % 2, 1, -1)
    assert np.isin(other_halves, masked).all() == whole_words


def test_each_pass_masks_anew_and_a_step_is_repeatable(pieces):
    first, again = (batches(pieces, [THIRD, ""] * 128) for _ in range(2))
    assert first.steps_an_epoch == 1
    assert not np.array_equal(first[0]["masked"], first[1]["masked"])
    np.testing.assert_equal(first[1], again[1])


@given(st.lists(st.integers(1, 18)))
def test_packing_keeps_every_example_and_overfills_no_row(sizes):
    examples = [Example((100 * i, 100 * i + size)) for i, size in enumerate(sizes)]
    rows = pack(examples, 20)
    assert sorted(example for row in rows for example in row) == examples
    assert all(0 < sum(example.length for example in row) <= 20 for row in rows)
