from hypothesis import given
from hypothesis import strategies as st

from lafz.text.alphabet import Alphabet
from lafz.text.tokens import NUMBER
from lafz_training.data.errors.alignment import Edit, find_edits


def test_a_long_word_loses_its_middle_and_keeps_its_ending():
    long, short = Alphabet("abcdefgh", 5).encode(["abcdefgh", "abgh"])
    assert long.tolist() == short.tolist()


def test_a_class_is_not_spelt_like_its_name():
    assert (Alphabet("<number>", 12).encode([NUMBER]) != 0).sum() == 2


def test_an_edit_knows_its_neighbours():
    assert find_edits("samajh", "smjh") == [Edit("s", "a", "", "m"), Edit("m", "a", "", "j")]


@given(st.permutations("abcdef"), st.integers(0, 4))
def test_a_swap_of_neighbours_is_one_edit(letters, index):
    meant = "".join(letters)
    pair = meant[index : index + 2]
    (edit,) = find_edits(meant, meant.replace(pair, pair[::-1]))
    assert (edit.meant, edit.typed) == (pair, pair[::-1])


@given(st.text("abc", max_size=8), st.text("abc", max_size=8))
def test_edits_account_for_the_whole_difference(meant, typed):
    edits = find_edits(meant, typed)
    assert bool(edits) == (meant != typed)
    assert sum(len(edit.typed) - len(edit.meant) for edit in edits) == len(typed) - len(meant)
