import random
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lafz.text.scripts import is_word_in
from lafz.text.tokens import CLASS_KEYS, LINE_START
from lafz_training.data.corpus import read_corpus
from lafz_training.data.errors.misspeller import Misspeller
from lafz_training.data.errors.spelling_pairs import Pair, learn_rules
from lafz_training.data.files import DataError
from lafz_training.data.labelled import read_task
from lafz_training.data.lexicon import build_lexicon
from lafz_training.data.offensive import offensive_words
from lafz_training.data.vocabulary import build_vocabulary
from lafz_training.recipe import DataRecipe, VocabularyRecipe
from lafz_training.sections import TaskRecipe
from tests.samples import normalise, tokenise

WORDS = {
    "Bengali": "বিশ্ববিদ্যালয়",
    "Devanagari": "विश्वविद्यालय",
    "Latin": "shukriya",
    "Gujarati": "ગુજરાતી",
}


@pytest.fixture
def write(tmp_path):
    def write_file(name, text):
        (tmp_path / name).write_text(text, "utf-8")
        return tmp_path / name

    return write_file


def test_a_corpus_is_read_as_the_service_reads_text(write):
    lines = ["Yaar yaaaar, 25 दु:ख https://example.com/a.", "दुःख है|| kya\u200bhal"]
    corpus = read_corpus([write("a.txt", "\n\n".join(lines))], tokenise)
    served = tokenise("\n".join(lines), corpus.counts.__getitem__)
    assert [corpus.keys[i] for i in corpus.stream] == [LINE_START, *(token.key for token in served)]


def test_top_words_stop_at_their_coverage():
    counts = Counter({",": 500, "aa": 60, "bb": 31, "cc": 9})
    vocabulary = build_vocabulary(counts, VocabularyRecipe(coverage=0.9))
    assert vocabulary.top_words == [*CLASS_KEYS, ",", "aa", "bb"]
    assert (vocabulary.script, vocabulary.coverage) == ("Latin", 0.91)


def test_the_lexicon_joins_the_corpus_and_the_lists(write, tmp_path):
    write("listed.tsv", "word\nDost\n")
    write("counts.tsv", "word\tcount\nyaar\t3\nghar\t1\n")
    recipe = DataRecipe(
        corpus=["a.txt"],
        dev="",
        dictionaries=["listed.tsv"],
        frequency_lists={"counts.tsv": "count"},
    )
    corpus = read_corpus([write("a.txt", "yaar Yaar घर 12")], tokenise)
    assert build_lexicon(corpus, "Latin", recipe, tmp_path, tokenise) == [
        ("dost", 0, 0, 1, ""),
        ("ghar", 0, 250_000_000, 0, ""),
        ("yaar", 2, 750_000_000, 0, ""),
    ]


@pytest.mark.parametrize(("count", "cause"), [("1.200", "thousands"), ("n/a", "positive number")])
def test_a_count_that_cannot_be_trusted_is_refused(write, tmp_path, count, cause):
    write("counts.tsv", f"word\tcount\nyaar\t{count}\nghar\t35\n")
    recipe = DataRecipe(corpus=["a.txt"], dev="", frequency_lists={"counts.tsv": "count"})
    with pytest.raises(DataError, match=cause):
        build_lexicon(
            read_corpus([write("a.txt", "yaar")], tokenise), "Latin", recipe, tmp_path, tokenise
        )


def test_offensive_lists_take_stems_and_exceptions(write):
    entries = write("list.tsv", "word\nBad*\n-badal\nworse\n")
    words = ["bad", "badal", "badtar", "worse", "worsen"]
    assert offensive_words(words, "xx", [entries], tokenise) == ["bad", "badtar", "worse"]


@pytest.mark.parametrize(
    ("train", "dev", "cause"),
    [("a\tx\nb\tX", "a\tx", "one label"), ("a\tx\nb\ty", "a\tz", "lacks: z")],
)
def test_labels_that_cannot_train_are_refused(write, tmp_path, train, dev, cause):
    write("train.tsv", f"text\tlabel\n{train}")
    write("dev.tsv", f"text\tlabel\n{dev}")
    with pytest.raises(DataError, match=cause):
        read_task(TaskRecipe(train="train.tsv", dev="dev.tsv"), tmp_path, tokenise, len)


@given(st.sampled_from(list(WORDS)), st.integers(1, 7), st.integers())
def test_an_error_is_seeded_and_is_never_the_word(script, length, seed):
    word, misspeller = WORDS[script][:length], Misspeller(script, tokenise)
    typed = misspeller.misspell(word, random.Random(seed))
    assert typed not in ("", word)
    assert typed == normalise(typed) == misspeller.misspell(word, random.Random(seed))
    assert is_word_in(word[0] + typed, script)


@pytest.mark.parametrize(
    ("script", "word", "by_sound", "by_key"),
    [
        ("Bengali", "শীত", "সীত", "শীগ"),
        ("Devanagari", "दिन", "दीन", "दिव"),
        ("Latin", "zara", "jara", "xara"),
    ],
)
def test_each_script_has_phonetic_and_keyboard_errors(script, word, by_sound, by_key):
    misspeller, rng = Misspeller(script, tokenise), random.Random(0)
    assert by_sound in {misspeller.phonetic_error(word, rng) for _ in range(500)}
    assert by_key in {misspeller.keyboard_error(word, rng) for _ in range(500)}


def test_rules_learned_from_real_pairs_are_imitated():
    misspeller = Misspeller("Latin", tokenise, learn_rules([Pair("xyz", "mn")] * 3, 2))
    rng = random.Random(0)
    assert "xyz" in {misspeller.misspell("mn", rng) for _ in range(50)}
