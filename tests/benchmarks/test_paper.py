import numpy as np
import pytest
from keras import ops

from benchmarks.paper import architectures, folds
from benchmarks.paper.correction import phonetic_corrector
from benchmarks.paper.rivals import Arm, character_windows
from lafz.jobs.spelling.candidates.phonetic import PhoneticEncoder
from lafz_training.data.labelled import Examples, LabelledTask
from tests import tiny_language

RIVALS = architectures.ARMS[2:]


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    """An arm's recipe for the made-up language, and that language's texts."""
    folder = tmp_path_factory.mktemp("paper")
    tiny_language.write_data(folder)
    change = folder / "change.toml"
    change.write_text(
        f'extends = "{architectures.RECIPES.as_posix()}/adam.toml"\nlanguage = "gu"\n'
        'data = { corpus = ["train.txt"], dev = "dev.txt", spelling_pairs = "pairs.tsv" }\n'
    )
    recipes = {arm: architectures.arm_recipe(arm, "hi", str(change)) for arm in RIVALS}
    return recipes, architectures.Texts(recipes["lstm"], folder, folder / "dev.txt")


@pytest.mark.parametrize("language", ["bn", "hi"])
def test_all_arms_share_data_batches_and_the_papers_optimiser(language):
    recipes = [architectures.arm_recipe(arm, language, None) for arm in architectures.ARMS]
    first = recipes[0]
    assert (first.training.optimiser.name, first.training.optimiser.learning_rate) == ("sgd", 0.001)
    assert not [path for path in first.data.corpus if "wikipedia" in path]
    for recipe in recipes:
        assert (recipe.data, recipe.vocabulary) == (first.data, first.vocabulary)
        assert recipe.training.model_copy(update={"epochs": 15}) == first.training


@pytest.mark.parametrize("arm", RIVALS)
def test_a_rival_cannot_see_the_words_that_it_predicts(small, arm):
    recipes, texts = small
    vocabulary, corpus = texts.dataset.vocabulary, texts.training
    model = Arm(recipes[arm], len(vocabulary.alphabet), len(vocabulary.top_words))
    read, targets = corpus.runs(np.array([0, 100]), 12)
    read[1, :8] = read[0, :8]
    first, second = ops.convert_to_numpy(model.read(corpus.clean_batch(read, targets))[1])
    assert first[:8] == pytest.approx(second[:8], abs=1e-4)
    assert first[-1] != pytest.approx(second[-1], abs=1e-6)


def test_a_trained_arm_beats_word_frequencies_and_noise_costs_it(small):
    recipes, texts = small
    untrained, trained = (architectures.score(recipes["lstm"], texts, n) for n in (0, 6400))
    assert untrained["Clean"] == untrained["Noisy"]
    assert trained["Clean"] < trained["Noisy"] < untrained["Clean"]


def test_a_character_window_skips_padding_and_ends_with_its_word():
    spellings = np.array([[[5, 6, 0], [7, 0, 0], [8, 9, 4]]])
    windows = ops.convert_to_numpy(character_windows(spellings, 4))
    assert windows.tolist() == [[[0, 0, 5, 6], [0, 5, 6, 7], [7, 8, 9, 4]]]


def test_sound_outranks_edits_and_frequency_breaks_ties():
    correct = phonetic_corrector(
        ["kat", "kaam", "kim"], PhoneticEncoder({"a": "", "i": "", "q": "k"})
    )
    assert [correct(typed) for typed in ("qam", "kam", "kiim")] == ["kaam", "kaam", "kim"]


def test_each_text_of_the_chosen_labels_is_scored_in_exactly_one_fold():
    parts = [
        Examples([[f"{p}{i}"] for i in range(15)], np.arange(15) % 3, np.empty((15, 0)))
        for p in "td"
    ]
    found = list(folds.folds(LabelledTask(["a", "b", "c"], *parts), ["a", "c"]))
    scored = [
        (row[0], label) for f in found for row, label in zip(f.dev.rows, f.dev.labels, strict=True)
    ]
    assert sorted(scored) == sorted(
        (f"{p}{i}", i % 3 // 2) for p in "td" for i in range(15) if i % 3 != 1
    )
    assert not [row for fold in found for row in fold.dev.rows if row in fold.train.rows]
