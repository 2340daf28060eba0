"""The components that jobs share, each with its files. A job's own is in the job's folder."""

from pydantic import BaseModel, Field, NonNegativeInt, PositiveInt

from lafz.bundles.manifest import Config, Stages

WORD_TABLE = "word-table.bin"  # external data of every graph that reads it
OFFENSIVE_WORDS = "offensive-words.txt.xz"  # part of both kinds of vocabulary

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
COORDINATOR = "coordinator.onnx"
OUTPUT = "output.onnx"  # the output layer, from which training reads its weights back
WORD_WEIGHTS = "word-weights.npz"  # the scale and the bias of each row of WORD_TABLE


class LanguageModelConfig(Config):
    key = "language_model"

    stages: Stages
    self_normalised: bool = False  # if so, a word's logit is close to its log probability


NGRAMS = "ngrams.npz"


class NgramsConfig(Config):
    key = "ngrams"

    order: int = Field(ge=2)  # the length of the longest n-grams
    # A context seen n times leaves n ** -back_off of its probability to words that the table lacks.
    back_off: float = Field(0.15, ge=0)


TRANSLITERATION_TABLES = "transliteration.json.xz"
TRANSLITERATION_RANKER = "transliteration-ranker.npz"
TO_NATIVE, TO_ROMAN = "to-native", "to-roman"  # each has an encoder and a step


def transducer_files(direction: str) -> tuple[str, str]:
    return f"{direction}-encoder.npz", f"{direction}-step.npz"


class TransliterationConfig(Config):
    key = "transliteration"

    features: list[str]  # the ranker's inputs, in order
    context_weight: float = Field(ge=0)  # the weight of the n-grams, where the ranker's is 1


class Symbols(BaseModel):
    """The alphabets of one direction.

    The network writes one label, maybe empty, for each letter.
    """

    letters: str
    labels: list[str]


class TransliterationTables(BaseModel):
    symbols: dict[str, Symbols]  # by direction
    sightings: dict[str, dict[str, int]]  # how often people meant each word by a Roman spelling
    chat: dict[str, list[str]]  # the same from a list, with no counts
    usual: dict[str, str]  # from that list, the Roman spelling of each word that most people type
    joins: list[str]  # two Roman words that are one in the script; * is any word
    letter_names: list[str]  # the names of a to z, to spell out abbreviations
    # For each English word: its log count, and the spellings that its sound may have.
    english: dict[str, tuple[float, list[str]]] = {}
    names: dict[str, list[str]] = {}  # the spellings of people's and places' Roman names
    from_sibling: dict[str, dict[str, int]] = {}  # as `sightings`, for the words of Hindi or Urdu


WORD_COUNTS = "word-counts.npz"
ENGLISH_WORDS = "english-words.tsv.xz"


class DetectorConfig(Config):
    """The model that tells apart English and the romanised languages."""

    key = "detector"

    languages: list[str]  # English is the first
    text_weights: list[list[float]]  # a row for each language
    word_weights: list[float]  # of the log-odds that a word is English


def script_counts(script: str) -> str:
    return f"word-counts-{script}.npz"


class ScriptWeights(BaseModel):
    """A linear model over the languages of one script. Any other language has the logit 0."""

    languages: list[str]
    weights: list[list[float]]  # a row for each language, and a column for each feature
    log_priors: list[float]  # for each language, against any other language


class IdentifierConfig(Config):
    """It tells the languages that Lafz serves from others that share their scripts."""

    key = "identifier"

    scripts: dict[str, ScriptWeights]
