"""The schemas of a language's files."""

from pydantic import BaseModel, ConfigDict, PositiveInt


class _Data(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class NormalFormRules(_Data):
    """What one version of the normal form added. Released rules never change: add a new table."""

    since: PositiveInt
    # True for facts of a script's encoding, which hold in a model of any language.
    for_every_language: bool = False
    typed: dict[str, str] = {}  # replaced first, while the word still has its joiners
    folds: dict[str, str] = {}  # replaced in order, after NFKC and lower case
    marks: dict[str, str] = {}  # a mark's key, and the characters that are typed for it
    visarga: str = ""  # a sign that writers type as a colon
    joined: list[str] = []  # sequences that are shown with their joiner, and begin no word without


class Language(_Data):
    """language.toml"""

    name: str
    own_name: str
    script: str  # as Unicode's character names spell it
    sentence_marks: str = ""  # beside . ! and ?
    also_serves: dict[str, str] = {}  # tags that have no model of their own, with their names
    normal_form: list[NormalFormRules] = []
    samples: dict[str, str] = {}  # for the playground
    masked_sample: str = ""


class TypingErrors(_Data):
    """typing_errors.toml. In a row, spaces part the cells, "_" is a word's edge and "0" nothing."""

    sounds: list[str] = []  # groups of spellings that writers confuse; any may replace any other
    phonetic_groups: list[str] = []  # letters that count as their group's first in a phonetic key
    keyboard: list[list[str]] = []  # the rows of a layout, plain and then shifted
