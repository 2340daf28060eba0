import pytest

from lafz import Lafz
from lafz.languages import LANGUAGES, listed_lines, served_tags, typing_errors
from lafz.languages.language import Language
from lafz.text.normal_form import newest_version, rules_for
from lafz.text.scripts import letters_by_script
from lafz.text.tokeniser import tokeniser_for
from lafz.text.tokens import keys_of
from lafz.text.withheld import Standing, Withheld, follows_any
from tests.samples import FIRST_FORMAT_BUNDLE, SHIPPED_NAMES
from tests.tiny_language import VERB_OF


@pytest.fixture
def _later_rules(monkeypatch):
    """As if a release gave Gujarati a folder, whose second normal form folds a letter."""
    rules = {"since": 2, "folds": {"ક": "ગ"}, "marks": {"?": "\u061f"}}
    gujarati = Language(name="Gujarati", own_name="ગુજરાતી", script="Gujarati", normal_form=[rules])
    monkeypatch.setitem(LANGUAGES, "gu", gujarati)


@pytest.mark.usefixtures("_later_rules")
def test_a_languages_data_drives_its_tokeniser_and_no_other():
    assert (newest_version("GU"), newest_version("hi")) == (2, 1)
    assert keys_of(tokeniser_for("gu")("કા\u061f")) == ["ગા", "?"]
    for other in (tokeniser_for("gu", 1), tokeniser_for("hi"), tokeniser_for()):
        assert keys_of(other("કા\u061f")) == ["કા", "\u061f"]


@pytest.mark.usefixtures("_later_rules")
def test_a_new_fold_leaves_an_old_bundles_words_alone():
    line = " ".join(word for pair in VERB_OF.items() for word in pair)
    assert "ક" in line
    lafz = Lafz(FIRST_FORMAT_BUNDLE, exclude=SHIPPED_NAMES)
    assert lafz.spellcheck(line, context=False).errors == []


def test_the_first_normal_form_never_changes():
    rules = rules_for("bn", 1)
    assert rules == rules_for("xx", 1)
    sizes = [
        (len(rule_set.typed), len(rule_set.folds), *rule_set.marks.values()) for rule_set in rules
    ]
    assert sizes == [(1, 2, "।॥৷|"), (0, 8, "।॥|")]


@pytest.mark.parametrize("tag", LANGUAGES)
def test_a_languages_texts_and_tables_are_in_its_script(tag):
    language, errors = LANGUAGES[tag], typing_errors(LANGUAGES[tag].script)
    for texts in (
        language.samples.values(),
        errors.sounds,
        errors.phonetic_groups,
        *errors.keyboard,
    ):
        assert list(letters_by_script("".join(texts))) == [language.script]


def test_a_tag_with_its_own_model_is_not_served_by_another():
    assert served_tags(["ur-Latn"])["hi-Latn"] == "ur-Latn"
    assert served_tags(["hi-Latn", "ur-Latn"])["hi-Latn"] == "hi-Latn"


@pytest.mark.parametrize("tag", LANGUAGES)
def test_no_word_of_a_languages_own_chat_is_withheld(tag):
    tokeniser = tokeniser_for(tag)
    withheld = Withheld(tag, tokeniser.normalise)
    for line in listed_lines(tag, "chat.txt") + listed_lines(tag, "chat.ngrams.txt"):
        keys = keys_of(tokeniser(line))
        for index, key in enumerate(keys):
            assert withheld.standing(key) is Standing.ORDINARY, line
            assert not follows_any(keys[:index], withheld.ill_matches(key)), line
