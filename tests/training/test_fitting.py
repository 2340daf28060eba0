import shutil

import numpy as np
import pytest
from scipy.special import softmax
from typer.testing import CliRunner

from lafz.bundles.bundle import read_bundle
from lafz.bundles.manifest import FORMAT_VERSION
from lafz_training.cli import app
from lafz_training.data.labelled import Examples
from lafz_training.dataset import read_dataset
from lafz_training.export.restoring import restore_language_model
from lafz_training.fitting.blending import blend_weights
from lafz_training.fitting.sparse_branch import train_sparse_branch
from lafz_training.fitting.stages import refit
from lafz_training.measures import calibration_error
from lafz_training.recipe import SpellingRecipe
from lafz_training.recipe_files import RecipeError, load_recipe
from lafz_training.spelling.thresholds import thresholds
from tests.samples import FIRST_FORMAT_BUNDLE

EXPORTED_AGAIN = ("learner.onnx", "coordinator.onnx", "output.onnx")


def test_calibration_error_is_the_mean_gap_in_each_bin():
    assert calibration_error([0.75] * 4, [1, 1, 1, 0]) == 0
    assert calibration_error([1.0, 1.0, 0.25, 0.25], [1, 0, 1, 0]) == pytest.approx(0.375)


def test_where_the_budget_leaves_room_the_recipe_sets_the_least_probability_to_flag():
    limits = thresholds([], 1000, SpellingRecipe(least_to_flag=0.3))
    assert limits == {
        "apply_above": 0.75,
        "flag_above": 0.3,
        "confused_above": 0.5,
        "common_above": 0.5,
        "suggest_above": 0.1,
    }


def test_a_blend_tempers_an_overconfident_branch_and_drops_a_useless_one():
    rng = np.random.default_rng(0)
    honest = rng.normal(size=(4000, 3))
    truths = np.array([rng.choice(3, p=probabilities) for probabilities in softmax(honest, 1)])
    logits = np.stack([4 * honest, rng.normal(size=honest.shape)], 1)
    assert blend_weights(logits, truths) == pytest.approx([0.25, 0], abs=0.04)


@pytest.mark.parametrize("labels", [2, 3])
def test_a_sparse_branch_knows_a_word_by_its_letters(labels):
    words = ["zabardast", "ghatiya", "mamooli"][:labels]
    rows = [["ye", word] for word in words] * 3
    examples = Examples(rows, np.tile(np.arange(labels), 3), np.empty((len(rows), 0)))
    branch = train_sparse_branch(examples)
    assert branch.logits([[word[:-1]] for word in words]).argmax(1).tolist() == list(range(labels))


def test_refit_brings_a_first_format_bundle_up_to_date_and_keeps_its_networks(tiny, tmp_path):
    first = read_bundle(FIRST_FORMAT_BUNDLE)
    old = read_bundle(shutil.copytree(FIRST_FORMAT_BUNDLE, tmp_path / "tiny"))
    recipe = load_recipe(tiny.recipe)
    new = refit(recipe, read_dataset(recipe, tiny.folder), old.folder)
    assert new.format_version == FORMAT_VERSION
    assert new.components.keys() == old.manifest.components.keys()
    assert not read_bundle(old.folder).stand_ins.graphs
    changed = {name for name, digest in old.manifest.files.items() if new.files.get(name) != digest}
    assert changed <= {
        "spelling-ranker.onnx",
        "edit-rules.json.xz",
        "lexicon.tsv.xz",
        *EXPORTED_AGAIN,
    }
    before, after = (restore_language_model(b)[2] for b in (first, read_bundle(old.folder)))
    for weight, kept in zip(before.get_weights(), after.get_weights(), strict=True):
        np.testing.assert_allclose(kept, weight, rtol=1e-6)
    # The classifier is kept as it was, with its word encoder inside.
    assert {*new.files, "learner-mood.onnx", "head-mood.npz"} == read_bundle(
        tiny.bundle
    ).manifest.files.keys()
    assert new.tasks["mood"].scores["dev_macro_f1"] > 95


def test_refit_refuses_a_recipe_that_did_not_train_the_networks(tiny, tmp_path):
    old = read_bundle(shutil.copytree(tiny.bundle, tmp_path / "tiny"))
    recipe = load_recipe(tiny.recipe).model_copy(update={"seed": 5})
    with pytest.raises(RecipeError, match="another seed"):
        refit(recipe, read_dataset(recipe, tiny.folder), old.folder)
    assert read_bundle(old.folder) == old


def test_refit_says_that_a_missing_model_is_missing(tmp_path):
    result = CliRunner().invoke(app, ["refit", "hi", "--out", str(tmp_path)])
    assert "hi-cocnn does not exist" in str(result.exception)
