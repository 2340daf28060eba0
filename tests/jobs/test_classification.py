import pytest

from lafz.text.rows import WORDS_READ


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


def test_truncated_means_that_words_were_left_unread(ask):
    assert not ask("classify", text="acha, " * WORDS_READ)["truncated"]
    assert ask("classify", text="acha " * (WORDS_READ + 1))["truncated"]
