import random

from hypothesis import given
from hypothesis import strategies as st

from lafz_training.data.errors.misspeller import Misspeller
from lafz_training.data.errors.text_errors import ErrorPlanter
from tests.samples import any_text, tokenise

PLANTER = ErrorPlanter("Devanagari", Misspeller("Devanagari", tokenise))


@given(any_text, st.integers())
def test_undoing_the_planted_errors_gives_the_text_back(text, seed):
    keys = [token.key for token in tokenise(f"भारत सरकार {text} किताब")]
    noisy, planted = PLANTER.plant(keys, 0.7, random.Random(seed))
    for start, end, meant, _ in reversed(planted):
        assert noisy[start:end] != meant.split(" ")
        noisy[start:end] = meant.split(" ")
    assert noisy == keys


def test_a_split_keeps_a_letter_with_its_sign_and_a_join_takes_no_punctuation():
    noisy, planted = PLANTER.plant(["किताब", "पढ़ो", "।"] * 200, 1, random.Random(0))
    typed = {kind: set() for kind in ("misspelt", "joined", "split")}
    for start, end, _, kind in planted:
        typed[kind].add(" ".join(noisy[start:end]))
    assert typed["split"] == {"कि ताब", "किता ब", "प ढ़ो"}
    assert typed["joined"] == {"किताबपढ़ो"}
