import re

import pytest

from lafz.bundles.bundle import SHIPPED, read_bundle
from lafz.errors import LafzError
from lafz_training.bert.comparison import ARMS
from lafz_training.networks.language_model import LanguageModel
from lafz_training.recipe_files import built_in_recipes, load_recipe
from lafz_training.recipe_migrations import migrated


@pytest.mark.parametrize("name", built_in_recipes())
def test_no_recipe_reads_a_test_file(name):
    assert not re.search(r"\btest\b", load_recipe(name).model_dump_json())


@pytest.mark.parametrize(
    "name", ["bn-everyday", "hi-everyday", "ur-Latn-everyday", "ur-Latn-bert", "ur", "detector"]
)
def test_each_shipped_model_was_made_by_its_recipe(name):
    recipe = load_recipe(name)
    manifest = read_bundle(SHIPPED / recipe.name).manifest
    credits = {"sources": manifest.sources, "licence": manifest.licence}
    assert recipe.model_validate(migrated(manifest.recipe) | credits) == recipe


@pytest.mark.parametrize(
    ("name", "architecture", "in_the_paper"),
    [("bn-paper-cocnn", "cocnn", 4.5e6), ("bn-paper-cocnn-plus", "cocnn+", 4.8e6)],
)
def test_the_papers_recipes_have_its_sizes(name, architecture, in_the_paper):
    recipe = load_recipe(name)
    assert recipe.architecture == architecture
    assert LanguageModel(recipe, 100, 13_000).count_params() == pytest.approx(
        in_the_paper, rel=0.04
    )


def test_the_bert_papers_arms_have_its_setting_and_are_shortened_alike():
    for name in ARMS:
        training = load_recipe(name).training
        rate = 1e-4 if "monolingual" in name else 2e-5
        assert (training.steps, training.optimiser.learning_rate) == (10_000, rate)
    (short,) = {load_recipe(name, "parts/short").training for name in ARMS}
    assert (short.steps, short.rows * short.row_length) == (300, 1024)


def test_a_built_in_name_may_be_in_any_letter_case():
    assert load_recipe("UR-latn") == load_recipe("ur-Latn")


def test_a_recipe_changes_only_what_it_names(tmp_path):
    (tmp_path / "mine.toml").write_text('extends = "hi"\n[training]\nepochs = 9\n')
    mine, base = load_recipe(tmp_path / "mine.toml"), load_recipe("hi")
    assert mine.training == base.training.model_copy(update={"epochs": 9})
    assert mine.data == base.data


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("name = ", "not valid TOML"),
        ('extends = "mine.toml"', "extends itself"),
        ('extends = "absent.toml"', "Cannot read"),
        ('extends = "klingon"', "nor a built-in recipe"),
        ('extends = "hi"\n[training]\nepoch = 1', "training.epoch: unknown field"),
        ('extends = "ur-Latn-bert"\n[training]\nmasked = 15', "training.masked"),
        ('extends = "hi"\nname = "../elsewhere"', "name: String should match"),
        ('extends = "hi"\n[learner]\nconvolutions = [[8, 2], [16, 2]]', "skip needs"),
    ],
)
def test_a_bad_recipe_names_its_fault(tmp_path, content, cause):
    (tmp_path / "mine.toml").write_text(content)
    with pytest.raises(LafzError, match=cause):
        load_recipe(tmp_path / "mine.toml")


def test_a_recipe_with_a_setting_that_is_gone_still_opens(tmp_path, caplog):
    (path := tmp_path / "old.toml").write_text(
        'extends = "hi"\n[ngrams]\nlone_ngrams = 9\nsteps = 7'
    )
    assert load_recipe(path).ngrams.steps == 7
    assert "lone_ngrams has no effect" in caplog.text
