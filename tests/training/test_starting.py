import dataclasses

import pytest
from typer.testing import CliRunner

from lafz.bundles.bundle import SHIPPED, read_bundle
from lafz_training.checkpoint import CheckpointError
from lafz_training.cli import app
from lafz_training.data.batches import EncodedCorpus
from lafz_training.dataset import read_dataset
from lafz_training.pretraining import dev_scores, pretrain
from lafz_training.recipe_files import RecipeError, load_recipe
from lafz_training.start import read_start


def test_a_run_from_a_bundle_keeps_its_skill_and_resumes_only_from_that_bundle(tiny, tmp_path):
    (change := tmp_path / "brief.toml").write_text("[training]\nepochs = 0.1\n")
    command = ["pretrain", tiny.recipe, "--data", tiny.folder, "--work", tmp_path]
    command += ["--change", change, "--start-from", tiny.bundle]
    assert CliRunner().invoke(app, list(map(str, command))).exit_code == 0

    recipe = load_recipe(tiny.recipe, str(change))
    dataset = read_dataset(recipe, tiny.folder)
    start = read_start(tiny.bundle, recipe, dataset.vocabulary)
    model = pretrain(recipe, dataset, tmp_path / "tiny", start)
    dev = EncodedCorpus(dataset.dev, dataset.vocabulary)
    perplexity = dev_scores(model, dev, recipe.training.row_length)["dev_perplexity"]
    assert perplexity < 1.2 * read_bundle(tiny.bundle).manifest.scores["dev_perplexity"]
    with pytest.raises(CheckpointError, match="another start"):
        pretrain(recipe, dataset, tmp_path / "tiny")


def test_a_bundle_whose_weights_do_not_fit_is_refused(tiny):
    recipe = load_recipe(tiny.recipe)
    vocabulary = read_dataset(recipe, tiny.folder).vocabulary
    reordered = dataclasses.replace(vocabulary, top_words=vocabulary.top_words[::-1])
    with pytest.raises(RecipeError, match="another list of top words"):
        read_start(tiny.bundle, recipe, reordered)
    with pytest.raises(RecipeError, match="another learner, coordinator"):
        read_start(tiny.bundle, load_recipe("hi"), vocabulary)
    with pytest.raises(RecipeError, match="no CoCNN's language model"):
        read_start(SHIPPED / "ur-Latn-bert", recipe, vocabulary)


def test_a_bert_does_not_start_from_a_bundle(tiny):
    result = CliRunner().invoke(app, ["run", "ur-Latn-bert", "--start-from", str(tiny.bundle)])
    assert "--start-from is for a CoCNN" in str(result.exception)
