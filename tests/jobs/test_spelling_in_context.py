import pytest

from lafz.common.slices import finish
from lafz.jobs.spelling.decisions.flagging import Limits, flagged
from lafz.jobs.spelling.schema import SpellcheckRequest
from lafz.jobs.spelling.suspects import Candidates, Suspect, Suspicion


def test_two_joined_words_are_one_error_whose_suggestion_has_a_space(check):
    (error,) = check("Aap ka Bohatshukriya dost")["errors"]
    assert (error["word"], error["suggestions"][0]["word"]) == ("Bohatshukriya", "Bohat shukriya")


@pytest.mark.parametrize("method", ["hybrid", "cosine"])
def test_a_split_word_is_one_error_that_spans_its_space(check, method):
    (error,) = check("hum paki  stan mein rehte hain", method=method)["errors"]
    assert (error["word"], error["start"], error["end"]) == ("paki  stan", 4, 14)
    assert error["suggestions"][0]["word"] == "pakistan"


@pytest.mark.parametrize("between", ["\n", ", ", "-"])
def test_only_spaces_are_closed_up(check, between):
    errors = check(f"hum paki{between}stan mein rehte hain")["errors"]
    assert not [error for error in errors if between in error["word"]]


def test_a_common_word_is_flagged_by_its_context_alone(check):
    text = "उन्होंने कहां कि यह सही है।"
    (error,) = check(text)["errors"]
    assert not check(text, context=False)["errors"]
    assert not check(error["word"])["errors"]
    assert not check(text, known_words=[error["word"]])["errors"]


def test_neighbours_change_the_scores_unless_context_is_off(check):
    def offers(text, context):
        return check(text, context=context)["errors"][0]["suggestions"]

    texts = "imran khwn ne", "aap khwn ja rahe ho"
    assert offers(texts[0], True) != offers(texts[1], True)
    assert offers(texts[0], False) == offers(texts[1], False)


def test_a_words_scores_are_probabilities_of_one_choice(check):
    (error,) = check("meri tabiyyat theek nahi", top_k=50)["errors"]
    scores = [suggestion["score"] for suggestion in error["suggestions"]]
    assert scores == sorted(scores, reverse=True)
    assert 0.5 < sum(scores) <= 1


def test_flags_never_overlap():
    def suspect(position, odds, suspicion):
        candidates = Candidates("a", ["b"], [1.0])
        return Suspect(position, candidates, [1 / (1 + odds), 0, odds / (1 + odds)], suspicion)

    singles = [suspect(position, 99, Suspicion.RARE_WORD) for position in range(5)]
    pairs = [suspect(index, odds, Suspicion.SPLIT) for index, odds in ((0, 2), (1, 3), (3, 0.9))]
    spans = sorted(
        (d.position, d.end) for d in finish(flagged(singles + pairs, Limits(0.2, 0.1, 0.75)))
    )
    assert spans == [(0, 1), (1, 3), (3, 4), (4, 5)]


def test_the_suspects_of_short_texts_share_one_run_of_the_network(engine, shipped, monkeypatch):
    texts = ["उसने कहा की वह कल आएगा।", "आज में बहुत खुश हूँ।", "वह घर की और चला गया।"]
    network, runs = shipped["hi-cocnn"].components.language_model, []
    states = network.states
    monkeypatch.setattr(network, "states", lambda rows: runs.append(rows) or states(rows))
    requests = [SpellcheckRequest(text=text, language="hi") for text in texts]
    alone = [engine.answer([request])[0].errors for request in requests]
    assert len(runs) > 1
    runs.clear()
    together = [answer.errors for answer in engine.answer(requests)]
    assert len(runs) == 1
    for one, other in zip(alone, together, strict=True):
        assert [e.confidence for e in one] == pytest.approx([e.confidence for e in other], abs=1e-4)
