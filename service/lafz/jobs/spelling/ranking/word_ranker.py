"""Weigh keeping a rare word against each of its candidates. No context is read."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain

from lafz.bundles.lexicon import ABSENT, Mark
from lafz.common.slices import Steps, runs_of
from lafz.jobs.spelling.budget import Budget
from lafz.jobs.spelling.candidates.finder import CandidateFinder, RareWords
from lafz.jobs.spelling.candidates.known_words import KnownWords
from lafz.jobs.spelling.candidates.phonetic import PhoneticEncoder
from lafz.jobs.spelling.passage import Passage
from lafz.jobs.spelling.ranking.edit_costs import EditCosts, edit_rule_arrays
from lafz.jobs.spelling.ranking.word_features import WordFeatures
from lafz.jobs.spelling.rules import Rules
from lafz.jobs.spelling.schema import (
    EDIT_RULES,
    SPELLING_RULES,
    WORD_RANKER,
    SpellingConfig,
    StoredRules,
)
from lafz.jobs.spelling.suspects import Candidates, Suspect, Suspicion, is_worth_a_look
from lafz.kernels import Struct, array_of, kernel
from lafz.runtime.components import Components
from lafz.text.scripts import is_word_in

_WORDS_PER_RUN, _LOOKUPS_PER_SLICE = 32, 128
_HIGH_COSINE, _MIDDLING_COSINE = 0.95, 0.75
_flag_unseen, _choose_to_measure = kernel("flag_unseen"), kernel("choose_to_measure")
_update_cosines, _weigh = kernel("update_cosines"), kernel("weigh_hypotheses")
_flags = array_of("bool")


@dataclass
class Ranked:
    """The rare words of some texts, by their keys."""

    hypotheses: dict[str, Struct] = field(default_factory=dict)  # of the words that were ranked
    settled: dict[str, Suspect] = field(default_factory=dict)  # those that context does not revise
    batches: list[RareWords] = field(default_factory=list)  # which hold the hypotheses

    def add(self, words: RareWords) -> None:
        self.batches.append(words)
        self.hypotheses.update(words.items())

    def settled_in(self, passage: Passage) -> Iterator[Suspect]:
        for position in passage.doubted if self.settled else ():
            if suspect := self.settled.get(passage.keys[position]):
                yield suspect.at(position)

    def worth_a_look(self, passage: Passage) -> Iterator[tuple[int, Struct]]:
        """Yield the position and the hypotheses of each ranked word that may be wrong."""
        for position in passage.doubted:
            if (found := self.hypotheses.get(passage.keys[position])) and is_worth_a_look(found):
                yield position, found

    def alone(self, passage: Passage) -> Iterator[Suspect]:
        """Yield those words as suspects, with no regard to their context."""
        for position, found in self.worth_a_look(passage):
            yield Suspect.read(position, found, Suspicion.RARE_WORD)


class WordRanker:
    def __init__(self, components: Components) -> None:
        config, lexicon = components.bundle.config(SpellingConfig), components.vocabulary.lexicon
        self._script, self._lexicon = components.manifest.script, lexicon
        stored = StoredRules.model_validate_json(components.bundle.text(SPELLING_RULES))
        self.rules = Rules(stored, lexicon, components.indexes)
        self.phonetic_encoder = encoder = PhoneticEncoder(config.sounds)
        self.candidates = CandidateFinder(components, encoder, config.search, self.rules)
        edit_rules = components.indexes(
            "edit-rules", lambda: edit_rule_arrays(components.bundle.json(EDIT_RULES))
        )
        self._features = WordFeatures(
            components.vocabulary, encoder, EditCosts(edit_rules), config.trusted_count
        )
        self._ranker = components.ranker(WORD_RANKER, config.features, self._features.names)
        self._run_size = components.runtime.run_size(_WORDS_PER_RUN)

    def __call__(
        self, passages: Iterable[Passage], known: KnownWords, budget: Budget
    ) -> Steps[Ranked]:
        """Rank the candidates of each different rare word."""
        ranked, rare = Ranked(), []
        doubted = dict.fromkeys(chain(*(map(p.keys.__getitem__, p.doubted) for p in passages)))
        for count, key in enumerate(doubted, 1):
            if is_word_in(key, self._script) and not known.covers(key):
                if fix := self.rules.correction(key):
                    ranked.settled[key] = self._listed(key, *fix)
                else:
                    rare.append(key)
            if not count % _LOOKUPS_PER_SLICE:
                yield
        within = budget.to_rank(rare)
        for run in runs_of(rare[len(within) :], _LOOKUPS_PER_SLICE):
            absent = (key for key in run if self._lexicon.row(key) == ABSENT)
            ranked.settled.update((key, _unranked(key)) for key in absent)
            yield
        # Most words that the corpus has are cleared by their strongest rivals, which cost little.
        for run in runs_of(within, self._run_size):
            if seen := list(filter(self._is_seen, run)):
                ranked.add(self._weighed(self.candidates.find_strongest(seen, known)))
            yield
        screened = ranked.hypotheses
        unclear = [key for key in within if key not in screened or is_worth_a_look(screened[key])]
        for run in runs_of(unclear, self._run_size):
            words = self.candidates.find(run, known)
            yield
            ranked.add(self._weighed(words))
            yield
        return ranked

    def _listed(self, typed: str, right: str, probability: float) -> Suspect:
        """Build the suspect for a listed misspelling.

        The listed spelling ranks above its variants, so it wins unless the text prefers another.
        """
        keys = [right, *self.rules.variants.of(right)]
        share, doubt = probability / (len(keys) + 1), (1 - probability) / 2
        probabilities = [doubt, doubt, 2 * share] + [share] * (len(keys) - 1)
        candidates = Candidates(typed, keys, [math.nan] * len(keys))
        return Suspect(0, candidates, probabilities, Suspicion.LISTED, always_flagged=True)

    def _is_seen(self, key: str) -> bool:
        row = self._lexicon.row(key)
        return row != ABSENT and not self._lexicon.marks.item(row) & Mark.MISSPELT

    def _weighed(self, words: RareWords) -> RareWords:
        """A rare candidate's CNNvec is costly, so it is computed only if it can matter."""
        features = self._features(words, _HIGH_COSINE)
        _flag_unseen(words.struct, features, width := features.shape[1])
        logits, wanted = self._ranker(features), _flags(words.size)
        if words.directions is not None and _choose_to_measure(words.struct, logits, wanted):
            self.candidates.measure(words, wanted)
            _update_cosines(words.struct, _MIDDLING_COSINE, features, width)
            logits = self._ranker(features)
        _weigh(words.struct, logits)
        return words


def _unranked(key: str) -> Suspect:
    return Suspect(0, Candidates(key, [], []), [0.5, 0.5], always_flagged=True)
