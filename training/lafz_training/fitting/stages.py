"""Everything that follows the networks' export, for a new bundle or for one that exists."""

import shutil
from pathlib import Path

from lafz.bundles.bundle import read_bundle, verify
from lafz.bundles.components import LEXICON, OFFENSIVE_WORDS
from lafz.bundles.lexicon import Entry
from lafz.bundles.manifest import Manifest
from lafz_training.bert.dataset import BertDataset
from lafz_training.bert.recipe import BertRecipe
from lafz_training.dataset import Dataset
from lafz_training.export.draft import Draft, check_destination, drafting, recorded_settings
from lafz_training.export.networks import export_language_model
from lafz_training.export.restoring import restore_language_model
from lafz_training.fitting.blending import add_blends
from lafz_training.fitting.next_word import add_next_word
from lafz_training.recipe import Recipe, RecipeError
from lafz_training.spelling.speller import add_speller

_FITTED_SECTIONS = {"ngrams", "spelling"}
_DATA_OF_THE_NETWORKS = {"corpus", "dev", "extra_text", "chat_repeats", "spelling_pairs"}


def write_lexicon(draft: Draft, dataset: Dataset) -> None:
    draft.write_table(LEXICON, Entry._fields, dataset.lexicon)
    draft.write_text(OFFENSIVE_WORDS, "\n".join(dataset.offensive))


def add_word_jobs(draft: Draft, recipe: Recipe, dataset: Dataset) -> None:
    scores = add_next_word(draft, recipe, dataset) | add_speller(draft, recipe, dataset)
    draft.set_scores(draft.manifest.scores | scores)


def refit(recipe: Recipe | BertRecipe, dataset: Dataset | BertDataset, folder: Path) -> Manifest:
    """Keeps the networks of the bundle in `folder`, and fits the rest anew."""
    old = read_bundle(folder)
    verify(old)
    check_destination(folder)
    settings = recorded_settings(recipe)
    # Read as a recipe, so that a setting that a later release added counts as its default.
    kept = recorded_settings(type(recipe).model_validate(old.manifest.recipe))
    if isinstance(recipe, Recipe):
        kept["data"] |= {
            n: v for n, v in settings["data"].items() if n not in _DATA_OF_THE_NETWORKS
        }
    if changed := [n for n in kept if n not in _FITTED_SECTIONS and kept[n] != settings.get(n)]:
        raise RecipeError(
            f"The networks in {folder} were trained with another {', '.join(changed)}. "
            "Undo the change, or train them anew with `lafz-train run`."
        )
    with drafting(folder, old.manifest) as draft:
        shutil.copytree(folder, draft.folder, dirs_exist_ok=True)
        credits = {"sources": recipe.sources, "licence": recipe.licence}
        draft.update(recipe=settings, **credits)
        if isinstance(recipe, Recipe) and isinstance(dataset, Dataset):
            _, vocabulary, model = restore_language_model(old)
            draft.add_component(
                export_language_model(model, recipe, vocabulary, dataset.dev, draft.folder)
            )
            write_lexicon(draft, dataset)
            add_word_jobs(draft, recipe, dataset)
        add_blends(draft, dataset.tasks)
    return draft.manifest
