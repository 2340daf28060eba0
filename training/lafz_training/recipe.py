"""The schema of a CoCNN's recipe, which holds everything that decides what a run trains."""

from enum import StrEnum
from typing import Literal, Self

from pydantic import (
    Field,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    model_validator,
)

from lafz.bundles.manifest import LanguageTag, Name, Stages
from lafz_training.sections import CommonRecipe, OptimiserRecipe, Section, TextRecipe

Convolution = tuple[PositiveInt, PositiveInt]  # filters, kernel size


class Part(StrEnum):
    """A part of a CoCNN's bundle that can be trained again without the language model."""

    WORDS = "words"  # the lexicon, the n-grams, and what ranks predictions and corrections
    TRANSLITERATOR = "transliterator"
    CLASSIFIERS = "classifiers"
    GRAMMAR = "grammar"
    TRANSLITERATION_TABLES = "transliteration-tables"
    FIXES = "fixes"  # what decides which corrections are safe; `words` includes it


class VocabularyRecipe(Section):
    coverage: float = Field(0.9, gt=0, le=1)  # share of the corpus's words that top words cover
    min_top_words: NonNegativeInt = 0
    word_width: int = Field(13, ge=4)  # characters read, counting the end mark


class LearnerRecipe(Section):
    """The word encoder, which the paper calls the Vocabulary Learner."""

    character_size: PositiveInt = 40
    convolutions: list[Convolution] = Field(min_length=1)
    skip: bool = False  # CoCNN+: add the first convolution's output to the last one's
    batch_norm: bool = True
    projection: NonNegativeInt = 0  # size of a linear layer after the pooling

    @model_validator(mode="after")
    def _can_skip(self) -> Self:
        if self.skip and self.convolutions[0][0] != self.convolutions[-1][0]:
            raise ValueError("skip needs as many filters in the first convolution as in the last")
        return self


class CoordinatorRecipe(Section):
    """The sequence model, which the paper calls the Terminal Coordinator."""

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
    def stages(self) -> Stages:
        reach = max(sum(size - 1 for _, size in branch) for branch in self.branches)
        reach += self.merge[1] - 1 if self.merge else 0
        return Stages(count=self.residual_blocks or 1, width=self.window or 1 + reach)


class TrainingRecipe(Section):
    epochs: PositiveFloat
    rows: PositiveInt  # a batch is this many runs of text ...
    row_length: PositiveInt  # ... of this many targets
    optimiser: OptimiserRecipe
    sampled_words: NonNegativeInt = 0  # negatives of a sampled softmax; 0 is the full softmax
    misspelt_words: NonNegativeInt = 0  # distinct words of a batch that get a generated error
    noise: float = Field(0.0, ge=0, le=1)  # share of their occurrences that are read misspelt
    contrastive_weight: float = Field(0.0, ge=0)  # pulls an error's CNNvec to its word's
    word_dropout: float = Field(0.0, ge=0, lt=1)  # share of words read by their letters alone
    # Pulls the log of the softmax's sum to 0, so that one word's logit is near its log probability.
    self_normalising: float = Field(0.0, ge=0)
    bfloat16: bool = False  # faster only on processors that have it
    checkpoint_every: PositiveInt = 500  # steps

    @model_validator(mode="after")
    def _has_errors_to_learn_from(self) -> Self:
        if (self.noise or self.contrastive_weight) and self.misspelt_words < 2:
            raise ValueError("noise and contrastive_weight need misspelt_words of 2 or more")
        return self


class NgramRecipe(Section):
    # How often a pair, a triple and so on must occur to be kept.
    least_counts: list[PositiveInt] = Field([2, 2, 2, 2], min_length=1, max_length=7)
    # The least counts for everyday text. This list starts with single words.
    everyday_least_counts: list[PositiveInt] = Field([1, 1, 2, 2], min_length=2, max_length=7)
    chat_weight: NonNegativeInt = 0  # how often each of the language's own messages counts in it
    examples: PositiveInt = 30_000  # positions of dev text, for the next-word ranker
    steps: PositiveInt = 1000


class SpellingRecipe(Section):
    """The rates are shares of the words of running text."""

    enabled: bool = True  # if not, the model only predicts and classifies
    error_rate: float = Field(0.05, gt=0, lt=1)  # that the ranker expects to be misspelt
    # The largest share of the dev text's words that may be flagged.
    most_flagged: float = Field(0.03, gt=0, lt=1)
    most_changed: float = Field(0.007, gt=0, lt=1)
    # The lowest probability that is flagged, even if `most_flagged` allows more.
    least_to_flag: float = Field(0.2, gt=0, lt=1)
    least_to_suggest: float = Field(0.1, gt=0, lt=1)  # the same, for the first suggestion
    # The same, for the language's `confused` words.
    least_to_flag_confused: float = Field(0.5, gt=0, lt=1)
    least_to_flag_common: float = Field(0.5, gt=0, lt=1)  # the same, for any other common word
    # A wrong change is taken to cost three times what a right one gains, so one pays above 3 in 4.
    least_to_apply: float = Field(0.75, gt=0, lt=1)
    # From this length, a rare word of dev text is taken for a typo if a common one is an edit away.
    shortest_slip: NonNegativeInt = 0
    trusted_per_million: PositiveFloat = 10  # a commoner word is no suspect by itself
    examples: PositiveInt = 6000  # how many of each kind the ranker learns from
    steps: PositiveInt = 1500
    tuning_words: PositiveInt = 100_000  # of dev text, for the context reranker and thresholds


class FixesRecipe(Section):
    # Tables with a `word` column. A listed misspelling that one has is `style`, and is not applied.
    accepted_spellings: list[str] = []


class TransducerRecipe(Section):
    width: PositiveInt = 128
    blocks: PositiveInt = 4
    step_width: PositiveInt = 192
    dropout: float = Field(0.05, ge=0, lt=1)
    epochs: PositiveFloat = 6
    letters_a_batch: int = Field(4096, ge=64)
    unfinished_share: float = Field(0.0, ge=0, lt=1)  # of the words, which are cut short
    bfloat16: bool = False
    optimiser: OptimiserRecipe = OptimiserRecipe(
        name="muon", learning_rate=0.006, weight_decay=0.1, warmup=0.03, cooldown=0.8
    )


class TransliterationRecipe(Section):
    words: str  # a table of roman, native and count
    dev_words: str
    sentences: str | None = None  # a table of roman and native
    dev_sentences: str | None = None
    pronunciations: str | None = None  # of English words, in the CMU dictionary's format
    english_counts: str | None = None  # a table of word and count
    places: str | None = None  # a table with the columns roman and the model's language
    sibling_words: str | None = None  # a table of hi, ur and count
    most_labels: int = Field(400, ge=2)
    to_native: TransducerRecipe = TransducerRecipe(unfinished_share=0.12)
    to_roman: TransducerRecipe = TransducerRecipe(epochs=2)
    steps: PositiveInt = 1500  # the ranker's training steps


class DataRecipe(TextRecipe):
    # The network alone reads these, each so many times in a pass. They add no word to the model.
    extra_text: dict[str, PositiveInt] = {}
    chat_repeats: NonNegativeInt = 0  # how often a pass reads the language's chat.txt
    everyday_text: list[str] = []  # posts and dialogue, which get a separate table of n-grams
    everyday_dev: list[str] = []  # text files, or tables with a `text` column
    spelling_pairs: str | None = None
    error_sentences: list[str] = []  # tables of whole sentences, wrong and right, to learn from
    calibration_sentences: str | None = None  # another, which sets three numbers and no weight
    edited_text: str | None = None  # if given, the thresholds are set on this and not on `dev`
    spacing_pairs: str | None = None  # a table of wrong and right, which differ in a space
    dictionaries: list[str] = []
    validated_dictionaries: list[str] = []  # dictionaries that hold no misspelling
    # Counts of words in edited text. From the count given, a word is as good as validated.
    validated_counts: dict[str, PositiveInt] = {}
    names: list[str] = []
    english: list[str] = []  # words that a language in Latin letters mixes in
    frequency_lists: dict[str, str] = {}  # each file, and its column of counts


class WrittenGrammar(Section):
    templates: LanguageTag  # whose grammar.txt makes the sentences
    count: PositiveInt
    times: PositiveFloat = 1
    transliterate: list[str] = []


class GrammarRecipe(Section):
    corpus: dict[str, PositiveFloat]  # each text, and how often to read it
    clean_text: list[str] = Field(min_length=1)  # on which `flags_per_1000` is set
    flags_per_1000: PositiveFloat = 1
    edits: list[str] = []  # tables of wrong and right sentences, which show how people err
    written: WrittenGrammar | None = None
    start_from: Name | None = None  # a shipped model, of a language with the same grammar
    width: PositiveInt = 80
    depth: PositiveInt = 3
    steps: PositiveInt = 3000
    optimiser: OptimiserRecipe = OptimiserRecipe(
        name="muon",
        learning_rate=0.004,
        adam_rate_ratio=2,
        weight_decay=0.05,
        warmup=0.02,
        cooldown=0.8,
    )


class Recipe(CommonRecipe):
    """The recipe of a CoCNN or a CoCNN+."""

    data: DataRecipe
    vocabulary: VocabularyRecipe = VocabularyRecipe()
    learner: LearnerRecipe
    coordinator: CoordinatorRecipe
    training: TrainingRecipe
    ngrams: NgramRecipe = NgramRecipe()
    spelling: SpellingRecipe = SpellingRecipe()
    fixes: FixesRecipe = FixesRecipe()
    transliteration: TransliterationRecipe | None = None
    grammar: GrammarRecipe | None = None

    @property
    def architecture(self) -> Literal["cocnn", "cocnn+"]:
        return "cocnn+" if self.learner.skip or len(self.coordinator.branches) > 1 else "cocnn"
