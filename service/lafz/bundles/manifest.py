"""The schema of a bundle's manifest.json."""

from typing import Annotated, Any, Literal, Self

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    NonNegativeInt,
    PositiveInt,
    StringConstraints,
    model_validator,
)

FORMAT_VERSION = 3  # it added the readouts, and a coordinator that gives its last states alone

MANIFEST = "manifest.json"
LEARNER = "learner.onnx"
COORDINATOR = "coordinator.onnx"
OUTPUT = "output.onnx"
INTEGER_READOUT = "readout-integer.onnx"
FLOAT_READOUT = "readout-float.onnx"
NEAREST = "nearest.onnx"
RANKER = "spelling-ranker.onnx"
WORD_TABLE = "word-table.bin"
TOP_WORDS = "top-words.tsv.xz"
LEXICON = "lexicon.tsv.xz"
OFFENSIVE_WORDS = "offensive-words.txt.xz"
EDIT_RULES = "edit-rules.json.xz"
NGRAMS = "ngrams.npz"
NEXT_WORD_RANKER = "next-word-ranker.onnx"
CONTEXT_RANKER = "context-ranker.onnx"
CONFUSIONS = "confusions.json.xz"
MASK_FILLER = "fill-mask.onnx"
TOKENIZER = "tokenizer.json.xz"
WHOLE_WORDS = "whole-words.tsv.xz"

Job = Literal["predict-next", "spellcheck", "classify", "fill-mask"]
# Safe as a file name, in a log line and in a list of `model:task` pairs.
Name = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9][A-Za-z0-9._-]*$")]
LanguageTag = Annotated[str, StringConstraints(pattern=r"^[A-Za-z]{2,3}(-[A-Za-z0-9]{2,8})*$")]
Scores = dict[str, float]


class _Record(BaseModel):
    model_config = ConfigDict(frozen=True)


class Source(_Record):
    name: str
    origin: str
    terms: str


class Network(_Record):
    alphabet: str
    word_width: PositiveInt
    context_words: PositiveInt


class Encoder(_Record):
    window: int = Field(ge=8)  # pieces read at once, with the control tokens
    controls: tuple[NonNegativeInt, NonNegativeInt, NonNegativeInt]  # first, separator, mask


class Counted(_Record):
    order: int = Field(ge=2)  # of the longest n-grams
    features: list[str]  # the next-word ranker's inputs, in order


class Spelling(_Record):
    trusted_count: PositiveInt  # a word that the corpus has this often is never doubted
    sounds: dict[str, str]  # each letter's stand-in in a word's outline; "" leaves it out
    features: list[str]  # the ranker's inputs, in order
    context_features: list[str] = []  # the context ranker's
    context_weights: tuple[float, float] = (0, 0)  # of the words before and after, without one
    flag_above: float  # chance that the word is wrong
    apply_above: float  # chance that the first suggestion is right


class Blend(_Record):
    file: Name  # the sparse branch
    network: float  # the weights of the two branches' logits, which also calibrate them
    sparse: float


class Task(_Record):
    labels: list[str] = Field(min_length=2)
    graph: Name
    blend: Blend | None = None
    scores: Scores
    source: Source | None = None


class Manifest(_Record):
    format_version: PositiveInt
    name: Name
    language: LanguageTag
    script: str
    architecture: Literal["cocnn", "cocnn+", "bert", "roberta"]
    jobs: list[Job]
    network: Network | None = None
    encoder: Encoder | None = None
    ngrams: Counted | None = None
    spelling: Spelling | None = None
    tasks: dict[Name, Task] = {}
    scores: Scores = {}  # on dev data
    sources: list[Source] = []
    licence: str
    recipe: dict[str, Any]
    files: dict[Name, str]  # each file's SHA-256

    @model_validator(mode="after")
    def _describes_its_architecture(self) -> Self:
        is_cocnn = self.architecture.startswith("cocnn")
        if (self.network is not None, self.encoder is not None) != (is_cocnn, not is_cocnn):
            raise ValueError("a CoCNN has `network` alone, and a BERT or RoBERTa `encoder` alone")
        return self
