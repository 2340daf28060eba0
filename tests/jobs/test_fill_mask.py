import pytest
from hypothesis import given

from lafz.text.scripts import is_word_in
from tests.samples import any_text


def words(answer):
    return [prediction["word"] for prediction in answer["predictions"]]


def test_it_reads_both_sides_of_the_mask(ask):
    texts = "main ja [MASK] hoon", "wo ja [MASK] hoon", "main ja [MASK] thi"
    first, *others = (ask("fill-mask", text=text) for text in texts)
    assert (first["language"], first["model"]) == ("ur-Latn", "ur-Latn-bert")
    assert first not in others


@given(any_text, any_text)
def test_answers_are_whole_words_best_first(ask, before, after):
    answer = ask("fill-mask", text=f"{before}[MASK]{after}", language="ur-Latn", top_k=50)
    assert len(set(words(answer))) == 50
    assert all(is_word_in(word, "Latin") for word in words(answer))
    probabilities = [prediction["probability"] for prediction in answer["predictions"]]
    assert probabilities == sorted(probabilities, reverse=True)
    assert 0 < sum(probabilities) <= 1


def test_a_long_text_is_cut_to_a_window_round_the_mask(ask):
    near = "ye to hai. " * 30 + "main school ja [MASK] hoon. " + "ye to hai. " * 30
    assert ask("fill-mask", text="mobile " * 7000 + near + "khana " * 7000) == ask(
        "fill-mask", text=near
    )


def test_other_control_tokens_are_ordinary_text(ask):
    typed, spaced = "ye [MASK] kya [SEP] hai [mask]", "ye [MASK] kya [ sep ] hai [ mask ]"
    assert ask("fill-mask", text=typed) == ask("fill-mask", text=spaced)
    typed, spaced = (
        ask("classify", text=text, model="ur-Latn-bert")
        for text in ("[CLS] ye [MASK] hai", "[ cls ] ye [ mask ] hai")
    )
    assert typed == spaced


def test_offensive_words_are_left_out_unless_allowed(ask):
    text = "abe sale [MASK]"
    assert "chutiye" in words(ask("fill-mask", text=text, top_k=50, allow_offensive=True))
    assert "chutiye" not in words(ask("fill-mask", text=text, top_k=50))


@pytest.mark.parametrize(
    ("route", "body", "status", "code", "cause"),
    [
        ("fill-mask", {"text": "ye [mask] hai"}, 422, "one_mask_needed", "no masks"),
        ("fill-mask", {"text": "[MASK] [MASK] hai"}, 422, "one_mask_needed", "2 masks"),
        ("fill-mask", {"text": "[MASK]"}, 422, "language_needed", "no letters"),
        ("fill-mask", {"text": "आप [MASK] हैं"}, 422, "unsupported_job", "hi cannot"),
        ("fill-mask", {"text": "a" * 99_995 + "[MASK]"}, 413, "text_too_long", "100,001"),
        ("spellcheck", {"text": "ye", "model": "ur-Latn-bert"}, 422, "unsupported_job", "bert"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_names_its_cause(client, route, body, status, code, cause):
    response = client.post(f"/{route}", json=body)
    assert (response.status_code, response.json()["code"]) == (status, code)
    assert cause in response.json()["detail"]
