"""What training needs of this job."""

import sys
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from lafz.common.arrays import Floats, softmax
from lafz.common.slices import finish, runs_of
from lafz.jobs.job import outcomes_of
from lafz.jobs.spelling.budget import Budget
from lafz.jobs.spelling.candidates.finder import CandidateFinder
from lafz.jobs.spelling.candidates.known_words import NO_KNOWN_WORDS
from lafz.jobs.spelling.candidates.phonetic import PhoneticEncoder
from lafz.jobs.spelling.checkers import Checkers
from lafz.jobs.spelling.context.features import NAMES, ContextFeatures
from lafz.jobs.spelling.decisions.adjustments import Adjuster, shifted
from lafz.jobs.spelling.decisions.flagging import Limits
from lafz.jobs.spelling.findings import Finding
from lafz.jobs.spelling.grammar.tagger import Tagger
from lafz.jobs.spelling.passage import PassageReader, is_trusted
from lafz.jobs.spelling.ranking.edit_costs import EditCosts, edit_rule_arrays
from lafz.jobs.spelling.ranking.word_features import WordFeatures
from lafz.jobs.spelling.ranking.word_ranker import WordRanker
from lafz.jobs.spelling.rules import Rules
from lafz.jobs.spelling.schema import (
    CONFUSIONS,
    CONTEXT_RANKER,
    EDIT_RULES,
    SPELLING_RULES,
    WORD_RANKER,
    Search,
    SpellcheckRequest,
    SpellingConfig,
    StoredRules,
)
from lafz.jobs.spelling.speller import Speller
from lafz.jobs.spelling.suspects import AS_TYPED, NOT_FOUND, Candidates, Suspect, Suspicion
from lafz.kernels import array_of
from lafz.runtime.components import Components
from lafz.text.edits import EditRules
from lafz.text.tokens import Keys

__all__ = [
    "AS_TYPED",
    "CONFUSIONS",
    "CONTEXT_RANKER",
    "EDIT_RULES",
    "NOT_FOUND",
    "SPELLING_RULES",
    "WORD_RANKER",
    "ContextDescriber",
    "EditCosts",
    "InContext",
    "Limits",
    "PhoneticEncoder",
    "SpellingConfig",
    "StoredRules",
    "Suspect",
    "Suspicion",
    "Tagger",
    "WordDescriber",
    "check",
    "edit_rule_arrays",
    "is_trusted",
    "judge_fixes",
    "shifted",
]

_RUN_SIZE = 32


class WordDescriber:
    """Gives the word ranker's features. It needs no spell checker in the bundle."""

    def __init__(
        self,
        components: Components,
        sounds: Mapping[str, str],
        rules: StoredRules,
        trusted_count: int,
    ) -> None:
        self._encoder, self._vocabulary = PhoneticEncoder(sounds), components.vocabulary
        known_rules = Rules(rules, self._vocabulary.lexicon, components.indexes)
        self._finder = CandidateFinder(components, self._encoder, Search(), known_rules)
        self._trusted_count = trusted_count
        self.names: list[str] = []  # the names of the features that the last call gave

    def __call__(
        self, words: Keys, error_models: Mapping[str, EditRules]
    ) -> Iterator[tuple[Floats, Candidates]]:
        """Yield each word's features, with a row for each hypothesis, and its candidates."""
        costs = EditCosts(edit_rule_arrays(error_models))
        features = WordFeatures(self._vocabulary, self._encoder, costs, self._trusted_count)
        self.names = features.names
        for run in runs_of(words, _RUN_SIZE):
            found = self._finder.find(run, NO_KNOWN_WORDS)
            self._finder.measure(found, array_of("bool")([True] * found.size))
            rows, end = features(found, assumed_cosine=0), 0
            for _, hypotheses in found.items():
                candidates = Suspect.read(0, hypotheses, Suspicion.RARE_WORD).candidates
                yield rows[end : (end := end + hypotheses.size)], candidates


class InContext(NamedTuple):
    suspect: Suspect
    listed: list[int]  # the hypotheses that have a row; NOT_FOUND's stands for the others too
    features: Floats  # the first is the prior

    def row_of(self, hypothesis: int) -> int:
        return self.listed.index(hypothesis if hypothesis in self.listed else NOT_FOUND)

    def reranked(self, logits: Floats) -> Suspect:
        gains = logits - self.features[:, 0]
        all_gains = np.full(len(self.suspect.probabilities), gains[NOT_FOUND], float)
        all_gains[self.listed] = gains
        odds = np.log(np.maximum(self.suspect.probabilities, sys.float_info.min)) + all_gains
        return self.suspect._replace(probabilities=softmax(odds).tolist())


class ContextDescriber:
    """Gives the context reranker's features. It needs the word ranker in the bundle."""

    def __init__(self, components: Components) -> None:
        self._word_ranker, self._lexicon = WordRanker(components), components.vocabulary.lexicon
        self._rules = self._word_ranker.rules
        self._read = PassageReader(
            components, components.bundle.config(SpellingConfig).trusted_count
        )
        self._features, self.is_misspelt = (
            ContextFeatures(components, self._rules),
            self._rules.is_misspelt,
        )
        self.names = [name for name in NAMES if name != "rest"]

    def __call__(self, keys: Keys, cuts: Sequence[int]) -> Iterator[InContext]:
        """Describe the suspects.

        The tokens between two cuts are one text. Positions count in `keys`.
        """
        passages = {
            start: self._read(keys[start:end]) for start, end in pairwise(cuts) if start < end
        }
        ranked = finish(self._word_ranker(passages.values(), NO_KNOWN_WORDS, Budget(sys.maxsize)))
        finish(self._features.add_cuts(ranked))
        for start, passage in passages.items():
            leads = finish(self._features.leads(passage, ranked, NO_KNOWN_WORDS))
            for described in map(self._features, runs_of(leads, _RUN_SIZE)):
                rows, end = np.delete(described.features, NAMES.index("rest"), 1), 0
                for index, one in enumerate(described.suspects):
                    suspect = described.suspect(index).at(start + one.position)
                    own = rows[end : (end := end + one.rows)]
                    yield InContext(suspect, list(one.listed)[: one.rows - 1], own[:-1])

    def adjusted(self, keys: Keys, suspects: Sequence[Suspect]) -> list[Suspect]:
        """Reranked suspects of one text, as the checker would decide on them."""
        adjuster = Adjuster(self._rules, self._lexicon, keys, is_one_word=False)
        return [adjuster.given_repeats(adjuster.merged(suspect)) for suspect in suspects]


def check(components: Components, texts: Sequence[str]) -> list[list[Finding]]:
    """Check texts with the finished spell checker. A text that it refuses has no findings."""
    checks = outcomes_of(
        Checkers(components, [Speller(components)])([SpellcheckRequest(text=t) for t in texts])
    )
    return [[] if isinstance(found, Exception) else found.findings for found in checks]


def judge_fixes(
    components: Components, cases: Sequence[tuple[str, Mapping[int, str]]]
) -> Iterator[tuple[str, bool]]:
    """The kind of each applied fix, and whether it is right. A case has a text, and the words that
    were meant by their positions. Correctors err too, so only a known, sound word is an answer."""
    rules, normalise = WordRanker(components).rules, components.tokeniser.normalise
    count = components.vocabulary.lexicon.count
    for errors, (_, answers) in zip(check(components, [t for t, _ in cases]), cases, strict=True):
        for error in (error for error in errors if error.applied and error.start in answers):
            meant, typed = answers[error.start], normalise(error.word)
            if all(count(word) and not rules.is_misspelt(word) for word in meant.split()):
                by_rule = "listed" if typed in rules.corrections else "pattern"
                kind = by_rule if rules.correction(typed) else "ranked"
                forms = rules.variants.plain([meant, normalise(error.suggestions[0].word)])
                yield "spacing" if error.kind == "spacing" else kind, forms[0] == forms[1]
