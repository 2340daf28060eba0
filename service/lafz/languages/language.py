"""The schemas of a language's files."""

from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, PositiveInt


class _Data(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)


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
    personal_words: str = ""  # pronouns and the like: common in abuse, but never abuse alone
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
    # The same for the rules of a school grammar. Names break them, so a remedy is only suggested.
    orthography: dict[str, str] = {}
    # Rules that many writers break, and dictionaries too. One holds if its remedy is in use.
    firm_orthography: dict[str, str] = {}
    # A regular expression for an older or regional spelling, and its replacement in today's.
    # Such a change is reported as `style`, and never applied.
    older_spellings: dict[str, str] = {}
    older_spellings_if_common: dict[str, str] = {}  # the same, but a rare one is a misspelling
    unjoined_letters: str = ""  # after which a missing space does not show, so writers skip it
    # Training reads the next two, to find the misspellings in a corpus.
    lookalikes: list[str] = []  # groups of letters, of which only a dictionary knows the right one
    real_words: str = ""  # right words that look like slips, and that the dictionaries lack


class Agreement(_Data):
    """The schema of grammar.toml, from which training makes the tagger's words and their forms.

    A form is written `form:feature.feature`. The features are m, f, sg, pl, 1, 2, 3, dir and obl.
    """

    # These two have the same order in every language with the same grammar. "_" is a gap.
    shared_words: str
    signs: list[str]  # regular expressions for words that show a neighbour's gender, number or case
    postpositions: str
    conjunctions: str
    ergative: str  # words after which the verb agrees with its object
    words: list[str]  # groups of whole forms
    endings: list[str]  # groups of endings, which any stem may take if the corpus has the forms
    never: str = ""  # words that only look as if they had such an ending
    often_swapped: str = ""  # forms that writers often type for one another
    same: dict[str, str] = {}  # a regular expression, and the other spelling of the same form


class RulePattern(_Data):
    find: str  # a regular expression
    replace: str
    skip: int = 0  # characters at the start of a match that are not part of the finding
    needs: str = ""  # a text without this is not searched
    # These two are regular expressions for the match's line.
    safe: str = ""  # if it matches, the fix is applied
    unless: str = ""  # if it matches, nothing is reported
    is_separator: bool = (
        False  # programs part a string's choices with it, so it is only for articles
    )


class Rule(_Data):
    """One table of rules.toml, under the rule's id. Its examples are its tests."""

    kind: Literal["misspelling", "grammar", "repetition", "punctuation"]
    message: str
    wrong: dict[str, str]  # each wrong text, and what its first suggestion makes of it
    right: list[str]
    patterns: list[RulePattern] = []  # without these, a checker in jobs/spelling has the rule


_WordSet = Annotated[frozenset[str], BeforeValidator(str.split)]


class Romanisation(_Data):
    """The schema of romanisation.toml: what transliteration knows beside its trained parts."""

    units: _WordSet = frozenset()  # after a number, these stay in Latin letters
    abbreviations: _WordSet = frozenset()  # a dot after one of these ends no sentence
    marks: dict[str, str] = {}  # Latin marks beside the full stop, and the script's own
    number_endings: dict[str, str] = {}
    beginnings: dict[str, str] = {}  # Roman words that the script joins to the next
    # Roman words that it joins to the one before. Each has its spelling by that word's end.
    endings: dict[str, dict[str, str]] = {}
    izafat: dict[str, str] = {}  # patterns for a word, and what stands for the e after it
    sibling: str | None = None  # the same spoken language, in another script
    sibling_joins: list[str] = []  # pairs of its words that are one here; * is any word
    sibling_splits: list[str] = []  # regular expressions for its words that are two here
    from_sibling: dict[str, str] = {}
    sound_key: dict[str, str] = {}


class BengaliForms(_Data):
    """The schema of bn/forms.toml."""

    pronouns: list[str]  # a group for each person
    tenses: list[str]
    not_verbs: _WordSet
    clause_starts: _WordSet
    conjunctions: _WordSet
    owners: _WordSet
    impersonal: _WordSet
    quantifiers: _WordSet
    plural_endings: Annotated[list[str], BeforeValidator(str.split)]
    speech: _WordSet
    cholito_words: _WordSet
    register_words: dict[str, str]
    register_verbs: dict[str, str]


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
