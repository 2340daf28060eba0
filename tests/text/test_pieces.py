import pytest
from hypothesis import given
from hypothesis import strategies as st

from lafz.text.pieces import Pieces, window_inputs
from lafz_training.bert.source import read_source
from tests.samples import any_text, tokenise
from tests.tiny_checkpoint import write_checkpoint

CONTROL_TOKENS = ["[CLS]", "[SEP]", "[MASK]", "[PAD]", "<s>", "</s>", "<mask>", "<pad>"]


@pytest.fixture(scope="module", params=["bert", "roberta"])
def pieces(request, tmp_path_factory):
    folder = write_checkpoint(tmp_path_factory.mktemp("source") / "checkpoint", request.param)
    source = read_source(str(folder))
    return Pieces(source.tokenizer.to_str(), source.controls)


@given(st.lists(any_text | st.sampled_from(CONTROL_TOKENS)).map("".join))
def test_no_text_spells_a_control_token(pieces, text):
    keys = [token.key for token in tokenise(text)]
    assert not {*pieces.encode(keys), *pieces.split(text)} & set(pieces.controls)


@given(st.integers(0, 30), st.integers(0, 30), st.integers(8, 20))
def test_the_window_is_full_and_keeps_what_is_nearest_the_mask(pieces, before, after, window):
    (far,), (left,), (right,) = map(pieces.split, "!(?")
    row, index = pieces.round_mask(["!"] * before + ["("], ["?"] + ["!"] * after, window)
    first, separator, mask = pieces.controls
    assert len(row) == min(window, before + after + 5)
    assert row == [first, *[far] * (index - 2), left, mask, right, *row[index + 2 : -1], separator]
    assert min(before + 1, (window - 3) // 2) <= index - 1 <= before + 1


@given(st.lists(st.sampled_from(["show", "ab", "."]), max_size=40), st.integers(8, 20))
def test_windows_hold_the_whole_text_in_order(pieces, keys, window):
    rows, truncated = pieces.windows(keys, window)
    assert [piece for row in rows for piece in row[1:-1]] == pieces.encode(keys)
    assert 2 <= max(map(len, rows)) <= window
    assert not truncated


def test_256_of_the_longest_words_are_read_and_more_is_reported(pieces):
    assert not pieces.windows(["ab" * 32] * 256, 20)[1]
    assert pieces.windows(["ab" * 32] * 513, 20)[1]


def test_owners_mark_each_texts_windows():
    inputs = window_inputs([[[2, 3]], [[2, 7, 3], [2, 8, 3]]])
    assert inputs["owners"].tolist() == [[1, 0, 0], [0, 1, 1]]
    assert inputs["texts"].tolist() == [[1, 1, 0], [1, 1, 1], [1, 1, 1]]
