"""The parts that the recipes of every architecture share."""

from typing import Literal, Self

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    model_validator,
)

from lafz.bundles.manifest import LanguageTag, Name, Source
from lafz.text.categories import Category


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class OptimiserRecipe(Section):
    name: Literal["sgd", "adamw", "muon"]
    learning_rate: PositiveFloat
    adam_rate_ratio: PositiveFloat = 1.0  # under Muon, for the tables and vectors that Adam updates
    weight_decay: float = Field(0.0, ge=0)
    clip_norm: PositiveFloat | None = None
    warmup: float = Field(0.0, ge=0, le=1)  # share of the steps over which the rate rises
    cooldown: float = Field(0.0, ge=0, le=1)  # share over which it falls to zero


class FineTuningRecipe(Section):
    """How every classifier is trained from the language model."""

    epochs: PositiveFloat = 4
    rows: PositiveInt = 32  # texts in a batch
    dropout: float = Field(0.1, ge=0, lt=1)
    word_dropout: float = Field(0.2, ge=0, lt=1)
    optimiser: OptimiserRecipe = OptimiserRecipe(
        name="adamw", learning_rate=0.001, clip_norm=1.0, warmup=0.1, cooldown=0.9
    )


class MoreTexts(Section):
    """Further labelled texts: a table, written sentences, or running text that has one label."""

    train: str | None = None
    labels: dict[str, str] = {}  # what the table's labels become; any other row is left out
    categories: list[Category] = []  # that the table's `category` column labels
    only_categories: bool = False  # if so, its `label` column is not used
    assumed_absent: list[Category] = []  # unlabelled, but so rare that no row is taken to have them
    # Its `spans` column marks the abuse, as in `4-9,20-26`. Each sentence then has its own label.
    spans: bool = False
    templates: LanguageTag | None = None
    # With `templates`: take this text's sentences that name a group or an animal, as harmless.
    mentions_in: str | None = None
    prose: str | None = None
    label: str | None = None  # of `prose`; by default the task's harmless one
    times: PositiveFloat = 1  # that a pass reads the table; otherwise thousands of texts
    # The sparse branch trains in seconds, so it can read far more. Its templates are contrasts.txt.
    only_sparse: bool = False
    max_words: PositiveInt | None = None  # a longer text is cut
    transliterate: list[str] = []  # each step's `to`, on the way to the model's script

    @model_validator(mode="after")
    def _has_one_origin(self) -> Self:
        if [self.train, self.templates, self.prose].count(None) != 2:
            raise ValueError("give one of train, templates and prose")
        return self


class TaskRecipe(Section):
    train: str
    dev: str
    source: Source | None = None
    times: PositiveFloat = 1  # how often each pass reads `train`
    more: list[MoreTexts] = []
    more_dev: list[str] = []  # tables that count beside `dev`, where the two branches are weighed
    epochs: PositiveFloat | None = None  # by default, the epochs of `fine_tuning`
    blocks: PositiveInt | None = None  # of a CoCNN's residual blocks, the most that it keeps
    harmless: str | None = None  # a label; then the passage least like it decides for a long text
    moderates: bool = False  # if so, it also learns the categories of /moderate
    lean: float = 0  # added to a moderator's log-odds of abuse, where dev sources draw other lines
    languages: list[LanguageTag] = []  # that it reads, beside the model's own

    @model_validator(mode="after")
    def _can_moderate(self) -> Self:
        if self.moderates and not self.harmless:
            raise ValueError("moderates needs harmless")
        return self


class TextRecipe(Section):
    """The text that a model learns from. Paths are relative to the data folder."""

    corpus: list[str] = Field(min_length=1)  # text files, or folders of them
    dev: str
    offensive_lists: list[str] = []


class CommonRecipe(Section):
    name: Name
    language: LanguageTag
    licence: str = "Not stated."
    sources: list[Source] = []
    precedence: int = 0  # a lower one is listed first, and so answers by default
    seed: NonNegativeInt = 0
    fine_tuning: FineTuningRecipe = FineTuningRecipe()
    tasks: dict[Name, TaskRecipe] = {}
