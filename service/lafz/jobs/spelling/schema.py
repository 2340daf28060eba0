"""The request, its answer, and the bundle's component."""

from dataclasses import dataclass, field
from typing import Literal

from pydantic import ConfigDict, Field, PositiveInt

from lafz.bundles.manifest import Config
from lafz.jobs.request import AllowOffensive, Request, TopK, Words, size_of
from lafz.jobs.warnings import AnswerWarning

Method = Literal["hybrid", "cosine"]

WORD_RANKER = "spelling-ranker.onnx"
EDIT_RULES = "edit-rules.json.xz"
CONTEXT_RANKER = "context-ranker.onnx"
CONFUSIONS = "confusions.json.xz"


class SpellingConfig(Config):
    key = "spelling"

    trusted_count: PositiveInt  # a word that the corpus has this often is no suspect by itself
    sounds: dict[str, str]  # each letter's stand-in in a phonetic key; "" leaves it out
    features: list[str]  # the word ranker's inputs, in order
    context_features: list[str]  # the context reranker's
    # Only a first guess, which the context reranker corrects. At 0, spaces are left alone.
    space_error_chance: float = Field(ge=0, lt=1)
    flag_above: float  # chance that the word is wrong
    apply_above: float  # chance that the first suggestion is right


class SpellcheckRequest(Request):
    model_config = ConfigDict(json_schema_extra={"examples": [{"text": "আমি হাস্পাতালে যাব।"}]})

    method: Method = "hybrid"
    context: bool = Field(True, description="Whether neighbouring words count.")
    top_k: TopK = 5
    known_words: Words = Field([], description="Never flagged, and offered as suggestions.")
    allow_offensive: AllowOffensive = False

    def sizes(self) -> dict[str, int]:
        return {"text": len(self.text), "known_words": size_of(self.known_words)}


@dataclass(frozen=True)
class Suggestion:
    word: str
    score: float
    similarity: float


@dataclass(frozen=True)
class Misspelling:
    """`start` and `end` count code points in the text as it was given; `end` is exclusive."""

    word: str
    start: int
    end: int
    applied: bool
    suggestions: list[Suggestion]


@dataclass(frozen=True)
class SpellCheck:
    language: str
    model: str
    corrected: str
    errors: list[Misspelling]
    warnings: list[AnswerWarning] = field(default_factory=list)
