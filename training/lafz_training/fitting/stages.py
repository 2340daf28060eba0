"""Everything that follows the networks' export, for a new bundle or for one that exists."""

import shutil
from collections.abc import Mapping
from pathlib import Path

from lafz.bundles.bundle import read_bundle, verify
from lafz.bundles.manifest import FORMAT_VERSION, Manifest
from lafz.jobs.loading import load_model
from lafz.jobs.parts import Parts
from lafz.runtime.cache import CnnvecCache
from lafz.runtime.graphs import Runtime
from lafz_training.bert.materials import BertMaterials
from lafz_training.bert.recipe import BertRecipe
from lafz_training.data.labelled import LabelledTask
from lafz_training.export.draft import Draft, check_destination, drafting, recorded_settings
from lafz_training.export.networks import export_language_model
from lafz_training.export.restoring import restore_language_model
from lafz_training.fitting.blending import add_blend
from lafz_training.fitting.next_word import add_ngrams
from lafz_training.materials import Materials
from lafz_training.recipe import Recipe, RecipeError
from lafz_training.spelling.speller import add_speller

_FITTED_SECTIONS = {"ngrams", "spelling"}


def add_blends(draft: Draft, tasks: Mapping[str, LabelledTask]) -> None:
    if tasks:
        model = load_model(draft.seal(), (), Runtime(), CnnvecCache())
        for name, task in tasks.items():
            add_blend(draft, model, name, task)


def add_word_jobs(draft: Draft, recipe: Recipe, materials: Materials) -> None:
    parts = Parts(draft.seal(), Runtime(), CnnvecCache())
    scores = add_ngrams(draft, parts, recipe, materials)
    scores |= add_speller(draft, parts, recipe, materials)
    draft.set_scores(draft.manifest.scores | scores)


def refit(
    recipe: Recipe | BertRecipe, materials: Materials | BertMaterials, folder: Path
) -> Manifest:
    """Keeps the networks and word lists of the bundle in `folder`, and fits the rest anew."""
    old = read_bundle(folder)
    verify(old)
    check_destination(folder)
    settings = recorded_settings(recipe)
    # Read as a recipe, so that a setting that a later release added counts as its default.
    kept = recorded_settings(type(recipe).model_validate(old.manifest.recipe))
    if changed := [n for n in kept if n not in _FITTED_SECTIONS and kept[n] != settings.get(n)]:
        raise RecipeError(
            f"The networks in {folder} were trained with another {', '.join(changed)}. "
            "Undo the change, or train them anew with `lafz-train run`."
        )
    with drafting(folder, old.manifest) as draft:
        shutil.copytree(folder, draft.folder, dirs_exist_ok=True)
        draft.update(format_version=FORMAT_VERSION, recipe=settings)
        add_blends(draft, materials.tasks)
        if isinstance(recipe, Recipe) and isinstance(materials, Materials):
            _, vocabulary, model = restore_language_model(old)
            export_language_model(model, recipe, vocabulary, materials.dev, draft.folder)
            add_word_jobs(draft, recipe, materials)
    return draft.manifest
