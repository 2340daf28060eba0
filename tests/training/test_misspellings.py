from lafz.bundles.lexicon import Entry, Mark
from lafz.languages import spelling_rules
from lafz_training.data.errors.misspellings import mark_misspellings


def marked(counts, valid=(), listed=None):
    entries = [Entry(w, n, 0, Mark.VALIDATED * (w in valid), "") for w, n in sorted(counts.items())]
    entries, corrections = mark_misspellings(entries, listed or {}, spelling_rules("hi"))
    return {entry.word for entry in entries if entry.marks & Mark.MISSPELT}, corrections


def test_a_listed_misspelling_brings_the_endings_of_its_right_word():
    counts = {"पुरुष": 900, "पुरुषों": 500, "पुरूष": 90, "पुरुषार्थ": 50}
    misspelt, corrections = marked(counts, listed={"पुरूष": "पुरुष"})
    assert misspelt == {"पुरूष"}
    assert corrections == {"पुरूष": ("पुरुष", 0.97), "पुरूषों": ("पुरुषों", 0.97)}


def test_a_misspelling_that_rivals_its_right_word_is_less_sure():
    assert marked({"चिह्न": 100, "चिन्ह": 140}, listed={"चिन्ह": "चिह्न"})[1]["चिन्ह"][1] < 0.75


def test_a_lookalike_is_misspelt_unless_a_dictionary_has_it_or_it_is_a_variant():
    counts = {"बिहार": 900, "विहार": 50, "बीहार": 5, "ज़मीन": 900, "जमीन": 50}
    assert marked(counts, valid={"बिहार", "विहार", "ज़मीन"}) == ({"बीहार"}, {})
