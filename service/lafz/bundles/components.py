"""The components that jobs share, each with its files. A job's own is in the job's folder."""

from pydantic import Field, NonNegativeInt, PositiveInt

from lafz.bundles.manifest import Config

WORD_TABLE = "word-table.bin"  # external data of every graph that reads it
OFFENSIVE_WORDS = "offensive-words.txt.xz"  # with either kind of vocabulary

TOP_WORDS = "top-words.tsv.xz"
LEXICON = "lexicon.tsv.xz"


class VocabularyConfig(Config):
    key = "vocabulary"

    alphabet: str
    word_width: PositiveInt


TOKENIZER = "tokenizer.json.xz"
WHOLE_WORDS = "whole-words.tsv.xz"


class SubwordsConfig(Config):
    key = "subwords"

    window: int = Field(ge=8)  # pieces read at once, with the control tokens
    controls: tuple[NonNegativeInt, NonNegativeInt, NonNegativeInt]  # first, separator, mask


LEARNER = "learner.onnx"
NEAREST = "nearest.onnx"
COORDINATOR = "coordinator.onnx"
OUTPUT = "output.onnx"  # the unrounded output layer, from which training reads its weights back
INTEGER_READOUT = "readout-integer.onnx"
FLOAT_READOUT = "readout-float.onnx"
WORD_SCORES = "word-scores.onnx"


class LanguageModelConfig(Config):
    key = "language_model"

    context_words: PositiveInt
    self_normalised: bool = False  # then it has WORD_SCORES


NGRAMS = "ngrams.npz"


class NgramsConfig(Config):
    key = "ngrams"

    order: int = Field(ge=2)  # of the longest n-grams
    # A context seen n times leaves n ** -back_off of its chance to words that the table lacks.
    back_off: float = Field(0.15, ge=0)
