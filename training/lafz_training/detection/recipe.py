"""The recipe of a detector."""

from pydantic import Field

from lafz.bundles.manifest import SEVERAL_LANGUAGES, LanguageTag
from lafz_training.sections import CommonRecipe, Section


class TextsRecipe(Section):
    """Each path is a text file, a folder of them, or a table with a `roman` column."""

    language: LanguageTag
    train: list[str] = Field(min_length=1)
    dev: list[str] = Field(min_length=1)
    word_counts: str | None = None  # a table of word and count
    # Tables of word and label, with an empty line after each sentence.
    mixed_train: str | None = None
    mixed_dev: str | None = None
    labels: list[str] = []  # that stand for this language in those two


class DetectorRecipe(CommonRecipe):
    language: LanguageTag = SEVERAL_LANGUAGES
    precedence: int = 9
    detect: list[TextsRecipe] = Field(min_length=2)  # English is the first
