"""The schema of a bundle's manifest.json."""

from typing import Annotated, Any, ClassVar, Self

from pydantic import BaseModel, ConfigDict, Field, PositiveInt, StringConstraints, model_validator

from lafz.text.categories import CATEGORIES

FORMAT_VERSION = 5

MANIFEST = "manifest.json"
SEVERAL_LANGUAGES = "mul"  # the `language` of a detector, and of a model from another exporter

# Safe as a file name, in a log line and in a list of `model:task` pairs.
Name = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9][A-Za-z0-9._-]*$")]
LanguageTag = Annotated[str, StringConstraints(pattern=r"^[A-Za-z]{2,3}(-[A-Za-z0-9]{2,8})*$")]
Scores = dict[str, float]


class _Record(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)  # a command uses few of them


class Source(_Record):
    name: str
    origin: str
    terms: str


class Blend(_Record):
    file: Name  # the sparse branch
    network: float  # the weights of the two branches' logits, which also calibrate them
    sparse: float
    bias: list[float] = [0]  # one for each output


class Stages(_Record):
    """The stages of a sequence model. Each reads windows of the states of the stage before."""

    count: PositiveInt
    width: PositiveInt  # the number of tokens in a window

    @property
    def context_words(self) -> int:
        return 1 + self.count * (self.width - 1)


class Task(_Record):
    labels: list[str] = Field(min_length=1)
    graph: Name
    # With these, `graph` reads windows of CNNvecs, and not rows of characters.
    learner: Name | None = None
    stages: Stages | None = None
    head: Name | None = None  # with it, `graph` gives states, and this pools and scores them
    blend: Blend | None = None
    harmless: str | None = None  # a label; then the passage least like it decides for a long text
    # Kinds of harm. With these the classifier scores excerpts, and each is a further output.
    categories: list[str] = []
    languages: list[LanguageTag] = []  # that it reads, beside the model's own
    emoji: dict[str, str] = {}  # groups of emoji, each of which it reads as one word
    scores: Scores
    source: Source | None = None

    @model_validator(mode="after")
    def _can_score_excerpts(self) -> Self:
        can = self.head and self.harmless in self.labels and len(self.labels) == 2
        if self.categories and not (can and tuple(self.categories) == CATEGORIES):
            raise ValueError("categories need a head, and two labels of which one is harmless")
        return self

    @property
    def outputs(self) -> int:
        return len(self.labels) + len(self.categories)


class Manifest(_Record):
    format_version: PositiveInt
    name: Name
    language: LanguageTag
    script: str
    normal_form: PositiveInt  # the version of the rules that made its words' keys
    architecture: str  # shown by GET /models, and used for nothing else
    precedence: int = 0  # a lower one is listed first, and so answers by default
    components: dict[str, dict[str, Any]] = {}  # each one's `Config`, under its key
    tasks: dict[Name, Task] = {}
    scores: Scores = {}  # on dev data
    sources: list[Source] = []
    licence: str
    recipe: dict[str, Any]
    files: dict[Name, str]  # each file's SHA-256


class Config(_Record):
    """The settings of one kind of component."""

    key: ClassVar[str]

    @classmethod
    def is_in(cls, manifest: Manifest) -> bool:
        return cls.key in manifest.components
