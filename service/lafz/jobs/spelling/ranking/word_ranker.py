"""Weigh keeping a rare word against each of its candidates. No context is read."""

from collections.abc import Callable, Iterable

import numpy as np
from numpy.typing import NDArray

from lafz.bundles.lexicon import ABSENT, Lexicon, Mark
from lafz.common.arrays import Floats
from lafz.common.slices import Steps, gather, runs_of, select
from lafz.jobs.spelling.budget import Budget
from lafz.jobs.spelling.candidates.finder import CandidateFinder, Hypotheses
from lafz.jobs.spelling.candidates.known_words import KnownWords
from lafz.jobs.spelling.candidates.phonetic import PhoneticEncoder
from lafz.jobs.spelling.ranking.edit_costs import EditCosts, edit_rule_arrays
from lafz.jobs.spelling.ranking.rare_spellings import is_rare_variant, make_unseen
from lafz.jobs.spelling.ranking.word_features import WordFeatures
from lafz.jobs.spelling.rules import Rules
from lafz.jobs.spelling.schema import (
    EDIT_RULES,
    SPELLING_RULES,
    WORD_RANKER,
    SpellingConfig,
    StoredRules,
)
from lafz.jobs.spelling.suspects import Candidates, Suspect, Suspicion
from lafz.runtime.components import Components
from lafz.text.scripts import is_word_in
from lafz.text.tokens import Keys

_WORDS_PER_RUN, _LOOKUPS_PER_SLICE = 32, 1024
_HIGH_COSINE, _MIDDLING_COSINE = 0.95, 0.75
_MIN_LOG_ODDS = -3
_UNRANKED = np.log([0.5, 0.5])


class WordRanker:
    def __init__(self, components: Components) -> None:
        config, lexicon = components.bundle.config(SpellingConfig), components.vocabulary.lexicon
        self._script, self._lexicon = components.manifest.script, lexicon
        stored = StoredRules.model_validate_json(components.bundle.text(SPELLING_RULES))
        self.rules = Rules(stored, lexicon, components.indexes)
        self._is_doubted = ~is_trusted(lexicon, config.trusted_count)
        self._rows = components.vocabulary.rows
        self.phonetic_encoder = encoder = PhoneticEncoder(config.sounds)
        self.candidates = CandidateFinder(components, encoder, config.search)
        edit_rules = components.indexes(
            "edit-rules", lambda: edit_rule_arrays(components.bundle.json(EDIT_RULES))
        )
        self._features = WordFeatures(
            components.vocabulary, encoder, EditCosts(edit_rules), config.trusted_count, self.rules
        )
        self._ranker = components.ranker(WORD_RANKER, config.features, self._features.names)
        self._run_size = components.runtime.run_size(_WORDS_PER_RUN)

    def __call__(
        self, keys: Iterable[str], known: KnownWords, budget: Budget
    ) -> Steps[dict[str, Suspect]]:
        """Rank the candidates of each different rare word among `keys`."""
        rare: list[str] = []
        for run in runs_of(list(dict.fromkeys(keys)), _LOOKUPS_PER_SLICE):
            (indices,) = self._is_doubted[self._rows(run)].nonzero()
            doubted = map(run.__getitem__, indices.tolist())
            rare += [
                key for key in doubted if is_word_in(key, self._script) and not known.covers(key)
            ]
            yield
        if not rare:
            return {}
        fixes = yield from gather((key, self.rules.correction(key)) for key in rare)
        corrected = {key: self._listed(key, *fix) for key, fix in fixes if fix}
        rare = [key for key in rare if key not in corrected]
        within = budget.to_rank(rare)
        beyond = yield from gather(
            (
                key,
                Suspect(
                    0, Candidates(key, [], np.empty(0, np.float32)), _UNRANKED, always_flagged=True
                ),
            )
            for key in rare[len(within) :]
            if self._lexicon.row(key) == ABSENT
        )
        seen = yield from select(within, self._is_seen)
        screened = yield from self._weigh(seen, known, self.candidates.find_strongest)
        cleared = {key: found for key, found in screened.items() if not found.is_worth_a_look}
        others = [key for key in within if key not in cleared]
        ranked = yield from self._weigh(others, known, self.candidates.find)
        return corrected | dict(beyond) | cleared | ranked

    def _listed(self, typed: str, right: str, probability: float) -> Suspect:
        """Build the suspect for a listed misspelling.

        The listed spelling ranks above its variants, so it wins unless the text prefers another.
        """
        keys = [right, *self.rules.variants.of(right)]
        shares = np.array([2] + [1] * (len(keys) - 1)) / (len(keys) + 1)
        candidates = Candidates(typed, keys, np.full(len(keys), np.nan, np.float32))
        log_probabilities = np.log(
            [(1 - probability) / 2, (1 - probability) / 2, *probability * shares]
        )
        return Suspect(0, candidates, log_probabilities, Suspicion.LISTED, always_flagged=True)

    def _is_seen(self, key: str) -> bool:
        row = self._lexicon.row(key)
        return row != ABSENT and not self._lexicon.marks.item(row) & Mark.MISSPELT

    def _weigh(
        self, words: Keys, known: KnownWords, find: Callable[[Keys, KnownWords], Hypotheses]
    ) -> Steps[dict[str, Suspect]]:
        suspects = {}
        for run in runs_of(words, self._run_size):
            hypotheses = find(run, known)
            features, spans = self._features(hypotheses, known), hypotheses.spans()
            sure = []
            for key, span in zip(run, spans, strict=True):
                if is_variant := is_rare_variant(features[span], self._features.columns):
                    make_unseen(features[span], self._features.columns)
                sure.append(is_variant or not self._is_seen(key))
            logits, bounds = self._rank(hypotheses, features).astype(float), hypotheses.bounds
            logits -= np.logaddexp.reduceat(logits, bounds[:-1]).repeat(hypotheses.sizes)
            for key, span, is_sure in zip(run, spans, sure, strict=True):
                candidates = hypotheses.candidates(span)
                suspects[key] = Suspect(0, candidates, logits[span], always_flagged=is_sure)
            yield
        return suspects

    def _rank(self, hypotheses: Hypotheses, features: Floats) -> Floats:
        """Score the hypotheses.

        A rare word's CNNvec is costly, so it is computed only if it can matter.
        """

        def assuming(cosine: float) -> Floats:
            measured = hypotheses.similarities
            features[:, self._features.columns["similarity"]] = np.where(
                np.isnan(measured), cosine, measured
            )
            return self._ranker(features)

        at_best, bounds = assuming(_HIGH_COSINE), hypotheses.bounds
        if hypotheses.directions is None or not np.isnan(hypotheses.similarities).any():
            return at_best
        best = np.maximum.reduceat(at_best, bounds[:-1]).repeat(hypotheses.sizes)
        self.candidates.measure(hypotheses, at_best > best + _MIN_LOG_ODDS)
        return assuming(_MIDDLING_COSINE)


def is_trusted(lexicon: Lexicon, trusted_count: int) -> NDArray[np.bool_]:
    """Return a mask of the lexicon's rows whose words are not suspected without context."""
    is_known = (lexicon.counts >= trusted_count) | lexicon.marked(Mark.NAME | Mark.ENGLISH)
    return is_known & ~lexicon.marked(Mark.MISSPELT)


def in_text(keys: Keys, ranked: dict[str, Suspect]) -> Steps[list[Suspect]]:
    """Return a suspect for each position at which the text has a ranked word."""
    return gather(ranked[key].at(index) for index, key in enumerate(keys) if key in ranked)
