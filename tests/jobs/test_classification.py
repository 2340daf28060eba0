import pytest

from lafz.text.rows import WORDS_READ
from tests.samples import ROMAN_URDU


def test_each_task_gives_every_label_a_chance_and_names_the_best(ask, shipped):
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
