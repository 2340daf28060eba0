"""A recipe: everything that decides what a run trains, read from a TOML file."""

import tomllib
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt, PositiveFloat, PositiveInt, model_validator

RECIPES = Path(__file__).parent / "recipes"

Convolution = tuple[PositiveInt, PositiveInt]  # filters, kernel size


class _Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class VocabularyRecipe(_Section):
    coverage: float = Field(0.9, gt=0, le=1)  # share of the corpus's words that top words cover
    min_top_words: NonNegativeInt = 0
    word_width: int = Field(13, ge=4)  # characters read, counting the end mark


class LearnerRecipe(_Section):
    """The Vocabulary Learner."""

    character_size: PositiveInt = 40
    convolutions: list[Convolution] = Field(min_length=1)
    skip: bool = False  # CoCNN+: add the first convolution's output to the last one's
    batch_norm: bool = True
    projection: NonNegativeInt = 0  # size of a linear layer after the pooling


class CoordinatorRecipe(_Section):
    """The Terminal Coordinator."""

    branches: list[list[Convolution]] = Field(min_length=1)  # one for CoCNN, three for CoCNN+
    merge: Convolution | None = None  # reads the concatenated branches
    batch_norm: bool = True
    window: NonNegativeInt = 0  # words flattened for each target; 0 is causal convolutions
    residual_blocks: NonNegativeInt = 0  # repeats of branches and merge, each with a skip path
    gated: bool = False  # half of a convolution's filters gate the other half
    dense: list[PositiveInt] = []
    dropout: float = Field(0.0, ge=0, lt=1)
    word_table: bool = False  # the output layer's word vectors are also an input

    @model_validator(mode="after")
    def _is_one_of_the_two_forms(self) -> Self:
        windowed = self.window and self.dense and not (self.residual_blocks or self.word_table)
        residual = self.residual_blocks and self.merge and not (self.window or self.dense)
        if not (windowed or residual):
            raise ValueError(
                "give either window and dense, or residual_blocks and merge; "
                "word_table needs the second"
            )
        return self

    @property
    def state_size(self) -> int:
        return self.merge[0] if self.merge and self.residual_blocks else self.dense[-1]

    @property
    def context_words(self) -> int:
        """How many words a state depends on."""
        reach = max(sum(size - 1 for _, size in branch) for branch in self.branches)
        reach += self.merge[1] - 1 if self.merge else 0
        return self.window or 1 + reach * self.residual_blocks


class OptimiserRecipe(_Section):
    name: Literal["sgd", "adamw", "muon"]
    learning_rate: PositiveFloat
    adam_rate_ratio: PositiveFloat = 1.0  # under Muon, for the tables and vectors that Adam updates
    weight_decay: float = Field(0.0, ge=0)
    clip_norm: PositiveFloat | None = None
    warmup: float = Field(0.0, ge=0, le=1)  # share of the steps over which the rate rises
    cooldown: float = Field(0.0, ge=0, le=1)  # share over which it falls to zero


class TrainingRecipe(_Section):
    epochs: PositiveFloat
    rows: PositiveInt  # a batch is this many runs of text ...
    row_length: PositiveInt  # ... of this many targets
    optimiser: OptimiserRecipe
    sampled_words: NonNegativeInt = 0  # negatives of a sampled softmax; 0 is the full softmax
    misspelt_words: NonNegativeInt = 0  # distinct words of a batch that get a generated error
    noise: float = Field(0.0, ge=0, le=1)  # share of their occurrences that are read misspelt
    contrastive_weight: float = Field(0.0, ge=0)  # pulls an error's CNNvec to its word's
    word_dropout: float = Field(0.0, ge=0, lt=1)  # share of words read by their letters alone
    bfloat16: bool = False  # faster only on processors that have it
    checkpoint_every: PositiveInt = 500  # steps


class DataRecipe(_Section):
    """Paths within the data folder."""

    corpus: list[str] = Field(min_length=1)  # text files, or folders of them
    dev: str
    spelling_pairs: str | None = None


class Recipe(_Section):
    name: str
    language: str
    seed: int = 0
    data: DataRecipe
    vocabulary: VocabularyRecipe = VocabularyRecipe()
    learner: LearnerRecipe
    coordinator: CoordinatorRecipe
    training: TrainingRecipe


def load_recipe(path: Path) -> Recipe:
    return Recipe.model_validate(_read(path))


def _read(path: Path) -> dict[str, Any]:
    table = tomllib.loads(path.read_text("utf-8-sig"))
    if base := table.pop("extends", None):
        return _merge(_read(path.parent / base), table)
    return table


def _merge(base: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    merged = dict(base)
    for name, value in changes.items():
        both_tables = isinstance(value, dict) and isinstance(base.get(name), dict)
        merged[name] = _merge(base[name], value) if both_tables else value
    return merged
