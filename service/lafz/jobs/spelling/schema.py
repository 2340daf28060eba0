"""The request, its answer, and the bundle's component."""

from dataclasses import dataclass, field
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, PositiveInt

from lafz.bundles.manifest import Config
from lafz.common.slices import Steps
from lafz.formats import Format, read_prose
from lafz.formats.prose import Prose
from lafz.jobs.assignment import LanguageSpan
from lafz.jobs.request import AllowOffensive, LanguageRequest, TopK, Words, size_of
from lafz.jobs.spelling.findings import Finding
from lafz.jobs.spelling.listing import known_rules
from lafz.jobs.warnings import AnswerWarning
from lafz.languages.language import SpellingRules

Method = Literal["hybrid", "cosine"]

WORD_RANKER = "spelling-ranker.npz"
EDIT_RULES = "edit-rules.json.xz"
CONTEXT_RANKER = "context-ranker.npz"
CONFUSIONS = "confusions.json.xz"
SPELLING_RULES = "spelling-rules.json.xz"


class StoredRules(SpellingRules):
    corrections: dict[
        str, tuple[str, float]
    ] = {}  # each misspelling's right word, and its probability
    pattern_probability: float = 0.85  # that a correction by one of the `patterns` is right
    accepted: list[str] = []  # listed misspellings that a dictionary has as other spellings


class Search(BaseModel, frozen=True):
    """Settings of the search for similar words.

    A word scores its log count, less its edits' cost.
    """

    edit_cost: float = 4
    compared: int = Field(60, ge=1, le=1000)  # letter by letter
    kept: int = Field(12, ge=1, le=1000)
    margin: float = 5  # behind the most promising word


class SpellingConfig(Config):
    key = "spelling"

    trusted_count: PositiveInt  # a word that the corpus has this often is no suspect by itself
    sounds: dict[str, str]  # each letter's stand-in in a phonetic key; "" leaves it out
    search: Search = Search()
    features: list[str]  # the word ranker's inputs, in order
    context_features: list[str]  # the context reranker's inputs, in order
    # Only a first guess, which the context reranker corrects. At 0, spaces are left alone.
    space_error_chance: float = Field(ge=0, lt=1)
    words_before: PositiveInt  # how many words before a suspect the language model reads
    network_margin: float  # where the counts' log-odds are beyond it, they decide alone
    # By `Suspicion`, what real text adds to the reranker's log-odds that a suspect is wrong.
    calibration: dict[str, float] = {}
    flag_above: float  # the least probability that a word is wrong, to flag it
    confused_above: float = 0.5  # the same, where the rules list it as confused with another
    common_above: float = 0.5  # the same, for any other common word that does not fit
    suggest_above: float  # the least probability of the first suggestion, to report an error at all
    apply_above: float  # the least probability of the first suggestion, to apply it


class SpellcheckRequest(LanguageRequest):
    model_config = ConfigDict(json_schema_extra={"examples": [{"text": "আমি হাস্পাতালে যাব।"}]})

    format: Format = Field("text", description="Only the document's prose is checked.")
    strict: bool = Field(False, description="Also report words that are merely unknown.")
    method: Method = "hybrid"
    context: bool = Field(True, description="Whether neighbouring words count.")
    top_k: TopK = 5
    known_words: Words = Field([], description="Never flagged, and offered as suggestions.")
    allow_offensive: AllowOffensive = False
    disabled_rules: Annotated[Words, AfterValidator(known_rules)] = Field(
        [], max_length=100, description="Rule ids or kinds not to report."
    )

    def sizes(self) -> dict[str, int]:
        return {"text": len(self.text), "known_words": size_of(self.known_words)}

    def document(self) -> Steps[Prose]:
        return read_prose(self.text, self.format)


@dataclass(frozen=True)
class SpellCheck:
    language: str
    model: str
    corrected: str
    errors: list[Finding]
    warnings: list[AnswerWarning] = field(default_factory=list)
    skipped: list[LanguageSpan] = field(default_factory=list)
