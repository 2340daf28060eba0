"""Each quick path through a text gives what the full one gives."""

import re
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lafz.runtime.classification import disguises
from lafz.text import tokeniser
from lafz.text.normal_form import NormalForm, rules_for
from lafz.text.scripts import letters_by_script, scripts_of

NOTHING = re.compile("(?!)")

letters = st.characters(min_codepoint=0x600, max_codepoint=0x9FF)
pieces = st.sampled_from([*"aZ4 .\n\r\t_-*@$'\u2019\u200c\u200d\u0964é🙂", "www", "http", "ाे"])
texts = st.lists(letters | pieces, max_size=12).map("".join)


def test_any_one_character_beside_a_letter_has_the_scripts_of_its_name():
    for character in map(chr, range(0x2100)):
        for text in (character, f"ک{character}", f"क{character}", f"ক{character}"):
            assert scripts_of(text) == set(letters_by_script(text)), unicodedata.name(character)


@pytest.mark.parametrize("language", ["hi", "ur"])
def test_a_plain_word_gets_the_token_and_the_key_of_the_full_rules(language):
    quick, form = tokeniser.tokeniser_for(language), NormalForm(rules_for(language))
    form._changed = re.compile("")
    full = tokeniser.Tokeniser(rules_for(language))
    full.normalise = form.key

    @given(texts)
    def agree(text):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(tokeniser, "_PLAIN_WORD", NOTHING)
            expected = list(full._split(text))
        assert list(quick._split(text)) == expected

    agree()


@given(st.text("abकाि ._*-04@$", max_size=12))
def test_no_disguise_hides_from_the_quick_look(text):
    read = disguises.Disguises(str.lower, lambda _: 9, lambda _: True, ["ab", "aab", "bab"])
    tokens = tokeniser.tokeniser_for()(text)
    assert disguises.may_be_disguised(text) or list(read(text, tokens)) == tokens
