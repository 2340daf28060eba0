"""The weights that a run starts from, where it carries on from a bundle."""

from pathlib import Path

from lafz.bundles.bundle import read_bundle, verify
from lafz.bundles.components import LanguageModelConfig
from lafz.common.arrays import Floats
from lafz_training.data.vocabulary import Vocabulary
from lafz_training.recipe import Recipe
from lafz_training.recipe_files import RecipeError


def read_start(folder: Path, recipe: Recipe, vocabulary: Vocabulary) -> list[Floats]:
    """Refuses a bundle whose weights would mean something else in the recipe's network."""
    bundle = read_bundle(folder)
    verify(bundle)
    if not LanguageModelConfig.is_in(bundle.manifest):
        raise RecipeError(f"{folder} holds no CoCNN's language model to start from.")
    # Imported late, so that a run from nothing needs only Keras.
    from lafz_training.export.restoring import restore_language_model

    old_recipe, old_vocabulary, model = restore_language_model(bundle)
    agreements = {
        "learner": old_recipe.learner == recipe.learner,
        "coordinator": old_recipe.coordinator == recipe.coordinator,
        "alphabet": old_vocabulary.alphabet.characters == vocabulary.alphabet.characters,
        "list of top words": old_vocabulary.top_words == vocabulary.top_words,
    }
    if changed := [name for name, agrees in agreements.items() if not agrees]:
        raise RecipeError(
            f"{folder} was trained with another {', '.join(changed)}. "
            "Use its recipe and corpus, or leave out --start-from."
        )
    return list(model.get_weights())
