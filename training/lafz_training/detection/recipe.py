"""The recipe of a detector."""

from pydantic import Field

from lafz.bundles.manifest import SEVERAL_LANGUAGES, LanguageTag
from lafz_training.sections import CommonRecipe, Section


class TextsRecipe(Section):
    """One Latin language's texts. A path is a file, a folder, or a table with a `roman` column."""

    language: LanguageTag
    train: list[str] = Field(min_length=1)
    dev: list[str] = Field(min_length=1)
    word_counts: str | None = None  # a table of word and count
    # Tables of word and label, with an empty line after each sentence.
    mixed_train: str | None = None
    mixed_dev: str | None = None
    labels: list[str] = []  # that stand for this language in those two


class LanguageRecipe(Section):
    """A path is a text file, a folder of them, or a table with a `text` or `roman` column."""

    language: LanguageTag
    train: list[str] = Field(min_length=1)
    dev: list[str] = []  # only for the scores
    word_counts: str | None = None  # a table of word and count
    is_expected: bool = False  # most text that users send in its script is in such a language
    has_stray_lines: bool = False  # some of its text is really in an expected language
    # Letters that some keyboards give in the place of the language's own.
    other_keyboard: dict[str, str] = {}


class DetectorRecipe(CommonRecipe):
    language: LanguageTag = SEVERAL_LANGUAGES
    precedence: int = 9
    detect: list[TextsRecipe] = Field(min_length=2)  # English is the first
    identify: list[LanguageRecipe] = []  # the languages to tell apart within each script
