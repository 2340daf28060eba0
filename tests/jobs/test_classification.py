import pytest

from lafz.text.rows import WORDS_READ
from tests.samples import ROMAN_URDU


@pytest.mark.parametrize(
    ("text", "task", "label"),
    [
        ("bohat acha mobile hai", "sentiment", "positive"),
        ("bilkul bakwas aur ghatiya cheez hai", "sentiment", "negative"),
        ("tu ek number ka harami kutta hai", "hate", "offensive"),
        ("यह फोन बहुत शानदार है", "sentiment", "positive"),
        ("आज मौसम बहुत अच्छा है", "hate", "normal"),
        ("অসাধারণ হয়েছে, অনেক ধন্যবাদ", "sentiment", "positive"),
        ("টেস্ট সিরিজে সাকিবের সেঞ্চুরি", "topic", "sports"),
        ("সবাই শান্তিতে থাকুন", "violence", "non_violence"),
    ],
)
def test_plain_cases_get_their_label(ask, text, task, label):
    answer = ask("classify", text=text, task=task)
    assert (answer["task"], answer["label"], answer["truncated"]) == (task, label, False)
    assert answer["scores"][label] == max(answer["scores"].values())
    assert sum(answer["scores"].values()) == pytest.approx(1)


def test_a_named_language_takes_any_script(ask):
    answer = ask("classify", text="very good", language="bn")
    assert (answer["language"], answer["task"]) == ("bn", "sentiment")
    assert set(answer["scores"]) == {"negative", "neutral", "positive"}


@pytest.mark.parametrize("model", ROMAN_URDU)
def test_either_roman_urdu_model_can_be_chosen_for_both_tasks(ask, model):
    for task, label in (("sentiment", "positive"), ("hate", "normal")):
        answer = ask("classify", text="bohat acha mobile hai", task=task, model=model)
        assert (answer["model"], answer["label"]) == (model, label)


@pytest.mark.parametrize("model", ROMAN_URDU)
def test_truncated_means_that_words_were_left_unread(ask, model):
    assert not ask("classify", text="acha, " * WORDS_READ, model=model)["truncated"]
    assert ask("classify", text="acha " * (WORDS_READ + 1), model=model)["truncated"]


@pytest.mark.parametrize("model", ROMAN_URDU)
def test_the_end_of_a_long_text_is_read(ask, model):
    start = "kal subah hum bazaar gaye aur sabzi li. " * 30
    mild, rude = (
        ask("classify", text=start + end, task="hate", model=model)["scores"]["offensive"]
        for end in ("phir ghar aa gaye", "tu harami kutta hai")
    )
    assert rude > mild


@pytest.mark.parametrize("task", ["sentiment", "hate"])
def test_the_default_is_the_better_on_dev(ask, engine, task):
    f1 = {
        m.name: m.tasks[task].scores["dev_macro_f1"] for m in engine.models if m.name in ROMAN_URDU
    }
    assert ask("classify", text="acha hai", task=task)["model"] == max(f1, key=f1.get)
