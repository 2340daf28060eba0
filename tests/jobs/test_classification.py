import pytest
from hypothesis import given
from hypothesis import strategies as st

from lafz.common.slices import finish
from lafz.jobs.classification.chunks import passages_of
from lafz.runtime.classification.reader import Reader
from lafz.text.rows import WORDS_READ
from lafz.text.tokens import Kind, keys_of
from tests.samples import ROMAN_URDU, tokenise


def test_each_task_gives_every_label_a_probability_and_names_the_best(ask, shipped):
    for name, model in shipped.items():
        for task, entry in model.manifest.tasks.items():
            answer = ask("classify", text="ye acha hai", task=task, model=name)
            assert (answer["model"], answer["task"], answer["truncated"]) == (name, task, False)
            assert sorted(answer["scores"]) == entry.labels
            assert answer["scores"][answer["label"]] == max(answer["scores"].values())
            assert sum(answer["scores"].values()) == pytest.approx(1)


def test_a_named_language_takes_any_script(ask):
    answer = ask("classify", text="very good", language="bn")
    assert (answer["language"], answer["task"]) == ("bn", "sentiment")
    assert set(answer["scores"]) == {"negative", "neutral", "positive"}


@pytest.mark.parametrize("model", ROMAN_URDU)
def test_a_long_text_is_read_whole(ask, model):
    text = "bohat acha hai. " * (WORDS_READ // 3) + "bilkul bakwas aur ghatiya. " * WORDS_READ
    answer = ask("classify", text=text, model=model)
    assert (answer["label"], answer["truncated"]) == ("negative", False)


@pytest.mark.parametrize(
    ("polite", "rude"),
    [
        ("kal subah hum bazaar gaye aur sabzi li. ", "tu harami kutta hai. "),
        ("कल सुबह हम बाजार गए और सब्जी ली। ", "तू हरामी कुत्ता है। "),
        ("কাল সকালে আমরা বাজারে গিয়ে সবজি কিনলাম। ", "তুই একটা হারামি কুত্তার বাচ্চা। "),
    ],
)
def test_for_abuse_the_worst_passage_decides_and_holds_the_evidence(ask, polite, rude):
    assert ask("classify", text=polite * 200, task="hate")["label"] == "normal"
    answer = ask("classify", text=polite * 100 + rude + polite * 100, task="hate", explain=True)
    assert answer["label"] == "offensive"
    assert 0 <= answer["evidence"][0]["start"] - len(polite) * 100 < len(rude)


@given(st.lists(st.sampled_from(["ab", "cd", ".", "\n", "😀"]), max_size=200), st.integers(16, 64))
def test_passages_hold_every_token_and_few_words(parts, most):
    tokens = tokenise(" ".join(parts))
    passages = list(passages_of(tokens, most))
    assert sorted({t for passage in passages for t in passage}, key=lambda t: t.start) == tokens
    assert all(sum(t.kind is Kind.WORD for t in passage) <= most for passage in passages)


def test_punctuation_is_no_evidence(ask):
    answer = ask("classify", text="ডাক্তার ভালো ছিলেন, ধন্যবাদ। আমি যাই।", task="hate", explain=True)
    assert answer["evidence"]
    assert not {"।", ","} & {one["word"] for one in answer["evidence"]}


def test_evidence_points_into_the_text_and_comes_only_when_asked(ask):
    text = "😀 kal jo mobile aaya wo bilkul GHATIYA nikla"
    plain, explained = (ask("classify", text=text, explain=explain) for explain in (False, True))
    assert (plain["evidence"], plain["scores"]) == ([], explained["scores"])
    spans = explained["evidence"]
    assert spans[0]["word"] == "GHATIYA"
    assert len(spans) <= 5
    assert all(text[span["start"] : span["end"]] == span["word"] for span in spans)
    assert [span["weight"] for span in spans] == sorted((s["weight"] for s in spans), reverse=True)


@pytest.fixture(scope="module")
def read(shipped):
    return lambda text, name="ur-Latn-cocnn": keys_of(
        finish(Reader(shipped[name].components)(text))
    )


@pytest.mark.parametrize(
    "typed", ["h a r a m i", "h.a.r.a.m.i", "h4r4mi", "har@mi", "har*mi", "haraaaami"]
)
def test_a_disguised_word_is_read_as_itself(read, typed):
    assert read(f"wo {typed} hai") in (["wo", "harami", "hai"], ["wo", "haraami", "hai"])


@pytest.mark.parametrize(
    "text", ["*acha* hai", "5g 10am mp3", "2 * 3", "@ali $5", "a b", "x.com/h4rami"]
)
def test_what_only_looks_disguised_is_left(read, text):
    assert read(text) == keys_of(tokenise(text))


def test_roman_letters_are_read_in_the_models_script(read):
    assert read("ye phone acha hai", "hi-cocnn")[2:] == ["अच्छा", "है"]
    assert read("ये phone बहुत acha है", "hi-cocnn") == ["ये", "phone", "बहुत", "अच्छा", "है"]


@pytest.mark.parametrize(
    ("language", "model"),
    [("auto", "bn-Latn-cocnn"), ("bn-Latn", "bn-Latn-cocnn"), ("bn", "bn-cocnn")],
)
def test_romanised_bengali_goes_to_a_bengali_classifier(ask, language, model):
    answer = ask("classify", text="khabar ta khub kharap chilo", language=language)
    assert (answer["model"], answer["label"], answer["warnings"]) == (model, "negative", [])
