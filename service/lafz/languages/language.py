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
    """The schema of language.toml."""

    name: str
    own_name: str
    script: str  # as Unicode's character names spell it
    sentence_marks: str = ""  # beside . ! and ?
    right_to_left: bool = False
    letter_names: str = ""  # of a to z, as abbreviations are written; "_" is a space
    # From each other tag that this language's models serve to its name.
    also_serves: dict[str, str] = {}
    # Close languages that its classifiers may read. No other job takes them for this one.
    also_classifies: list[str] = []
    normal_form: list[NormalFormRules] = []
    samples: dict[str, str] = {}  # example texts for the playground, by title
    masked_sample: str = ""


class TypingErrors(_Data):
    """The content of typing_errors.toml.

    In a row, spaces separate the cells, "_" is a word's edge and "0" is nothing.
    """

    sounds: list[str] = []  # groups of spellings that writers confuse; any may replace any other
    phonetic_groups: list[str] = []  # letters that count as their group's first in a phonetic key
    keyboard: list[list[str]] = []  # the rows of a layout, plain and then shifted


class Inflection(_Data):
    """One class of words, such as nouns."""

    lemma_endings: list[str]  # a stem is in the class if it makes a known word with one of these
    endings: str  # a regular expression for what may follow the stem


class SpellingRules(_Data):
    """The schema of spelling.toml. A bundle keeps a copy, so a change takes effect with `refit`."""

    inflections: list[Inflection] = []
    noun_markers: list[str] = []  # endings that show a noun; two nouns may be written as one word
    compound_tails: list[str] = []  # other words that may end a compound
    # A regular expression, and its replacement in the other accepted spelling.
    variants: dict[str, str] = {}
    confused: list[str] = []  # groups of real words that writers take for one another
    same_words: list[str] = []  # groups of spellings, of which a keyboard offers only one
    # A regular expression, and a remedy that holds where it gives a commoner word.
    patterns: dict[str, str] = {}
    # A regular expression for an older or regional spelling, and its replacement in today's.
    # Such a change is reported as `style`, and never applied.
    older_spellings: dict[str, str] = {}
    older_spellings_if_common: dict[str, str] = {}  # the same, but a rare one is a misspelling
    unjoined_letters: str = ""  # after which a missing space does not show, so writers skip it
    # Training reads the next two, to find the misspellings in a corpus.
    lookalikes: list[str] = []  # groups of letters, of which only a dictionary knows the right one
    real_words: str = ""  # right words that look like slips, and that the dictionaries lack


class IllMatched(_Data):
    """Two words that are harmless apart, and offensive together."""

    first: str
    then: str
    within: PositiveInt = 1  # words after the first


class WithheldWords(_Data):
    """The content of withheld.toml.

    White space separates regular expressions for whole keys. `*` stands for any letters.
    """

    offensive: str = ""  # spellings and endings of the words in offensive.txt
    sensitive: str = ""  # words of sexual violence, killing and self-harm
    innocent: str = ""  # harmless words that the two patterns above match by accident
    debris: str = ""
    pairs: list[IllMatched] = []
