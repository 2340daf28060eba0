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
    """Further labelled texts: a table, or sentences by a language's labelled.txt."""

    train: str | None = None
    labels: dict[str, str] = {}  # what the table's labels become; any other row is left out
    templates: LanguageTag | None = None
    # With `templates`: take this text's sentences that name a group or an animal, as harmless.
    mentions_in: str | None = None
    times: PositiveFloat = 1  # that a pass reads the table; otherwise thousands of sentences
    transliterate: list[str] = []  # each step's `to`, on the way to the model's script

    @model_validator(mode="after")
    def _has_one_origin(self) -> Self:
        if (self.train is None) == (self.templates is None):
            raise ValueError("give either train or templates")
        return self


class TaskRecipe(Section):
    train: str
    dev: str
    source: Source | None = None
    times: PositiveFloat = 1  # how often each pass reads `train`
    more: list[MoreTexts] = []
    more_dev: list[str] = []  # tables that count beside `dev`, where the two branches are weighed
    epochs: PositiveFloat | None = None  # by default, the epochs of `fine_tuning`
    harmless: str | None = None  # a label; then the passage least like it decides for a long text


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
