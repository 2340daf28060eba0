import numpy as np
import pytest

from lafz.jobs.spelling.candidates import Candidates
from lafz.jobs.spelling.checker import flagged, least_to_apply
from lafz.jobs.spelling.doubts import Doubt, Suspicion


@pytest.mark.parametrize(
    ("text", "corrected"),
    [
        ("তিনি গতকাল সাংবাদিকদেরবলেন।", "তিনি গতকাল সাংবাদিকদের বলেন।"),
        ("उन्होंनेकहा कि यह सही है।", "उन्होंने कहा कि यह सही है।"),
        ("Aap ka Bohatshukriya dost", "Aap ka Bohat shukriya dost"),
        ("তিনি বাংলা দেশের প্রধানম ন্ত্রী।", "তিনি বাংলাদেশের প্রধানমন্ত্রী।"),
        ("भारत स रकार ने कहा।", "भारत सरकार ने कहा।"),
        ("hum Paki  stan mein rehte hain", "hum Pakistan mein rehte hain"),
    ],
)
def test_words_wrongly_joined_or_split_are_mended(check, text, corrected):
    assert check(text)["corrected"] == corrected


@pytest.mark.parametrize("method", ["hybrid", "cosine"])
def test_a_split_word_is_one_error_that_spans_its_space(check, method):
    (error,) = check("hum paki  stan mein rehte hain", method=method)["errors"]
    assert (error["word"], error["start"], error["end"]) == ("paki  stan", 4, 14)
    assert error["suggestions"][0]["word"] == "pakistan"


@pytest.mark.parametrize("between", ["\n", ", ", "-"])
def test_only_spaces_are_closed_up(check, between):
    errors = check(f"hum paki{between}stan mein rehte hain")["errors"]
    assert not [error for error in errors if between in error["word"]]


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("उन्होंने कहां कि यह सही है।", "कहा"),
        ("wazir e azam imran kahan ne kaha", "khan"),
        ("সংবাদ সম্মেলনে তিন এ কথা বলেন", "তিনি"),
    ],
)
def test_a_common_word_in_the_wrong_place_is_caught_by_context_alone(check, text, meant):
    (error,) = check(text)["errors"]
    assert error["suggestions"][0]["word"] == meant
    assert not check(text, context=False)["errors"]
    assert not check(error["word"])["errors"]
    assert not check(text, known_words=[error["word"]])["errors"]


def test_neighbours_choose_among_candidates(check):
    def first(text):
        return check(text)["errors"][0]["suggestions"][0]["word"]

    assert (first("भारत सरकाऱर ने कहा"), first("उन्होंने कहाा कि")) == ("सरकार", "कहा")
    assert (first("imran khwn ne"), first("aap khwn ja rahe ho")) == ("khan", "kahan")


def test_a_words_scores_are_chances_of_one_choice(check):
    (error,) = check("meri tabiyyat theek nahi", top_k=50)["errors"]
    scores = [suggestion["score"] for suggestion in error["suggestions"]]
    assert scores == sorted(scores, reverse=True)
    assert 0.5 < sum(scores) <= 1


@pytest.mark.parametrize(
    ("typed", "suggested", "least"),
    [("pakistn", "pakistan", 0.75), ("paki stan", "pakistan", 0.5), ("aapka", "aap ka", 0.5)],
)
def test_a_change_of_spaces_alone_needs_less_confidence(typed, suggested, least):
    assert least_to_apply(typed, suggested, 0.75) == pytest.approx(least)
    assert least_to_apply(typed, suggested, 1) == 1


def test_flags_never_overlap():
    def doubt(position, odds, suspicion):
        candidates = Candidates("a", ["b"], np.ones(1))
        return Doubt(position, candidates, np.log([1, 1e-9, odds]), suspicion)

    singles = [doubt(position, 99, Suspicion.RARE) for position in range(5)]
    pairs = [doubt(at, odds, Suspicion.APART) for at, odds in ((0, 2), (1, 3), (3, 0.9))]
    spans = sorted((d.position, d.end) for d in flagged(singles + pairs, 0.2))
    assert spans == [(0, 1), (1, 3), (3, 4), (4, 5)]


def test_a_slip_that_the_corpus_and_a_frequency_list_share_is_mended(ask):
    (error,) = ask("spellcheck", text="আমি হাস্পাতালে যাব।")["errors"]
    assert (error["suggestions"][0]["word"], error["applied"]) == ("হাসপাতালে", True)
